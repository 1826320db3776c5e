// Ask before something that cannot be undone, and hand text to other apps.

import { button, form, h, setText } from "./dom.js";
import { placeOf } from "./focus.js";
import { t } from "./i18n.js";

/** `draw(close)` gives the content. Resolves to what `close` is given, or undefined after Escape or Back. */
export function dialog(title, draw) {
  return new Promise((resolve) => {
    const [shown, opener, main] = [new AbortController(), document.activeElement, document.querySelector("main")];
    const refocus = placeOf(opener, main);
    const element = h("dialog", { "aria-label": title, onclose: () => close() });
    function close(answer) {
      shown.abort();
      element.close();
      element.remove();
      // The screen behind it may have been drawn again.
      if (!opener.isConnected) refocus();
      resolve(answer);
    }
    addEventListener("popstate", () => close(), { signal: shown.signal });
    element.append(h("h2", {}, title), h("div", {}, draw(close)), h("div.error", { role: "alert" }));
    document.body.append(element);
    element.showModal();
  });
}

/** A dialog's last row. Cancel comes first and so gets the focus, where a second Enter does no harm. */
export const cancelOr = (close, goAhead) =>
  h(
    "div.actions",
    {},
    button(t("Cancel"), () => close()),
    goAhead,
  );

/** Resolves to true if the player goes ahead. */
export function confirmed(title, explanation, label, style = ".danger") {
  return dialog(title, (close) => [
    h("p", {}, explanation),
    cancelOr(
      close,
      button(label, () => close(true), style),
    ),
  ]);
}

/** A dialog that holds a form. `send` gets its fields and `close`. */
export function formDialog(title, send, submitButton, ...children) {
  return dialog(title, (close) => form((fields) => send(fields, close), children, cancelOr(close, submitButton)));
}

export function tell(title, text = "") {
  return dialog(title, (close) => [text && h("p", {}, text), button(t("Close"), () => close())]);
}

/** A button that opens the phone's share sheet, or else copies. `text()` is asked at each press. */
export function shareButton(label, text, style = "") {
  const said = h("span", { role: "status" });
  async function share() {
    setText(said, "");
    try {
      if (navigator.share) return await navigator.share({ text: text() });
      await navigator.clipboard.writeText(text());
      setText(said, t("Copied."));
    } catch (error) {
      if (error.name === "AbortError") return;
      // A page that is not on https has neither.
      const box = h(
        "textarea",
        { readonly: true, rows: 4, "aria-label": t("Copy this"), onfocus: () => box.select() },
        text(),
      );
      await dialog(t("Copy this"), (close) => [box, button(t("Close"), () => close())]);
    }
  }
  return h("span.actions", {}, button(label, share, style), said);
}
