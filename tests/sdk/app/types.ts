// Compiled, never run. A line that is expected to be an error fails the test if it is not one.

import { checkDice, Client, type Match, Problem, type Schemas } from "shutthebox-client";

type Same<A, B> = (<T>() => T extends A ? 1 : 2) extends <T>() => T extends B ? 1 : 2 ? true : false;
declare function exactly<Expected>(): <Actual>(value: Actual, ...wrong: Same<Actual, Expected> extends true ? [] : [never]) => void;

const api = new Client({ url: "", storage: localStorage, WebSocket, fetch });
const path = { id: "" };

exactly<Match>()(await api.get("/matches/{id}", { path, query: { at: 3 } }));
exactly<Schemas["Outcome"]>()(await api.command("/matches"));
exactly<Schemas["Session"]>()(await api.post("/auth/login", { body: { login: "", password: "" } }));
exactly<Schemas["Me"]>()(await api.patch("/me", { body: { email: null } }));
exactly<undefined>()(await api.put("/me/blocks/{player}", { path: { player: "" } }));
exactly<undefined>()(await api.delete("/me/devices/{id}", { path, signal: new AbortController().signal }));
exactly<Schemas["MatchPage"] | null>()(await api.next(await api.get("/me/matches")));
exactly<Schemas["DataRow"] | null>()(await api.getData(""));
exactly<Schemas["DataRow"]>()(await api.changeData("", (value) => value ?? ""));
exactly<string | null>()((await api.setAvatar(null)).avatar);
exactly<boolean>()(checkDice(await api.get("/matches/{id}/record", { path })).ok);
api.watchMatch("", {
  update({ events: [event] }) {
    if (event.type === "dice_rolled") exactly<number[]>()(event.data.dice);
  },
  refused: (problem) => problem instanceof Problem && problem.code === "unreachable" && problem.body.errors?.name,
});

// @ts-expect-error There is no such route.
api.get("/nowhere");
// @ts-expect-error The route does not take this method.
api.get("/quick-match");
// @ts-expect-error The id is missing.
api.get("/matches/{id}");
// @ts-expect-error There is no such parameter.
api.get("/matches", { query: { state: "playing" } });
// @ts-expect-error A GET has no body.
api.get("/me", { body: {} });
// @ts-expect-error The body is missing.
api.command("/matches/{id}/shut", { path });
// @ts-expect-error There is no such field.
api.command("/matches/{id}/roll", { path, body: { die: 1 } });
// @ts-expect-error There is no such box.
api.command("/matches", { body: { rules: { tiles: 11 } } });
// @ts-expect-error It takes no key, so it must not be repeated.
api.command("/auth/guest");
// @ts-expect-error It takes a key, so it is a command.
api.post("/matches");
