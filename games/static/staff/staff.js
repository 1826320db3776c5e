// A browser shows the answer to the last click of a double click. That would lose a key or link that is shown only once.
addEventListener("click", (event) => {
  if (event.detail > 1 && event.target.type === "submit") event.preventDefault();
});

// After Back, a browser would fill a fresh form with old answers, which would then be saved as if they were new.
for (const form of document.forms) if (form.elements.once) form.autocomplete = "off";
