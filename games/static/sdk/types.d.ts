// `make sdk` writes schema.d.ts from the OpenAPI document. Each operation's types are worked out from it here.

import type { Problem } from "./problem.js";
import type { components, paths } from "./schema.js";

export type Schemas = components["schemas"];
export type Match = Schemas["Match"];
export type Outcome = Schemas["Outcome"];
export type MatchEvent = Outcome["events"][number];
export type Session = Schemas["Session"];

/** As localStorage and React Native's AsyncStorage are. */
export interface Store {
  getItem(key: string): string | null | undefined | Promise<string | null | undefined>;
  setItem(key: string, value: string): unknown;
  removeItem(key: string): unknown;
}

export interface Patience {
  /** The milliseconds that one try may take. */
  timeout?: number;
  /** The most tries of a call that is safe to repeat. */
  tries?: number;
  /** No try starts later than this many milliseconds after the first. */
  retryFor?: number;
}

export interface Settings extends Patience {
  /** The server, such as `https://dice.example.org`. */
  url: string;
  /** Where the session is kept. Without it, in memory. */
  storage?: Store;
  storageKey?: string;
  /** Where the commitments and nonces seen during play are kept. Without it, in memory. */
  diceStorage?: Store;
  /** Sent as `Accept-Language`. */
  language?: string;
  /** Sent as `X-App-Version`, such as `ios/1.4.0`. */
  appVersion?: string;
  fetch?: typeof fetch;
  WebSocket?: new (url: string, protocols: string[], options?: any) => any;
}

export interface CallOptions extends Patience {
  signal?: AbortSignal;
}

/** A call to any operation, as the library's own code sees it. */
export interface Call extends CallOptions {
  path?: Record<string, unknown>;
  query?: Record<string, unknown>;
  body?: unknown;
  key?: string;
  unlessSignedIn?: boolean;
  /** Holds the last answer, which the server is then asked not to send again. */
  kept?: { last?: Tagged };
}

export interface Tagged {
  etag: string;
  text: string;
}

export type Method = "get" | "post" | "put" | "patch" | "delete";
type Routes = { [P in keyof paths as P extends `/api/v1${infer Route}` ? Route : never]: paths[P] };
type Operation<M extends Method, R extends keyof Routes> = NonNullable<Routes[R][M]>;
type Parameter<O, Place extends string> = O extends { parameters: { [_ in Place]?: infer P } } ? NonNullable<P> : never;
type Json<Message> = Message extends { content: { "application/json": infer Body } } ? Body : undefined;
type IsCommand<O> = [Parameter<O, "header">] extends [never]
  ? false
  : "Idempotency-Key" extends keyof Parameter<O, "header">
    ? true
    : false;

/** The routes that take this method. Those that take an idempotency key are commands, and the others are not. */
export type Route<M extends Method, Command extends boolean = false> = {
  [R in keyof Routes]: [Operation<M, R>] extends [never] ? never : IsCommand<Operation<M, R>> extends Command ? R : never;
}[keyof Routes];

type Field<Name extends string, Value> = [Value] extends [never]
  ? { [_ in Name]?: never }
  : {} extends Value
    ? { [_ in Name]?: Value }
    : { [_ in Name]: Value };
type BodyOf<O> = O extends { requestBody?: infer Message } ? NonNullable<Json<NonNullable<Message>>> : never;
type Input<O> = Field<"path", Parameter<O, "path">> & Field<"query", Parameter<O, "query">> & Field<"body", BodyOf<O>>;

/** What follows the route. It can be left out if nothing in it is required. */
export type Arguments<M extends Method, R extends keyof Routes, More = unknown> =
  {} extends Input<Operation<M, R>>
    ? [call?: Input<Operation<M, R>> & CallOptions & More]
    : [call: Input<Operation<M, R>> & CallOptions & More];

export type Answer<M extends Method, R extends keyof Routes> =
  Operation<M, R> extends { responses: infer ByStatus } ? Json<ByStatus[keyof ByStatus & (200 | 201 | 202 | 204)]> : never;

export interface Frame {
  type: string;
  [field: string]: any;
}

export interface SocketHandlers {
  /** The connection has come up, or is down and being tried again. */
  connected?(is: boolean): void;
  /** Trying again cannot help. The socket stays shut until the token changes. */
  refused?(problem: Problem): void;
  /** A frame of a type that this library does not know. */
  other?(frame: Frame): void;
}

export interface MatchHandlers extends SocketHandlers {
  /** The match, and its new events: in order, once each, with no gaps. */
  update?(update: Outcome): void;
  presence?(presence: { online: number[]; spectators: number }): void;
  /** A seated player has reacted, perhaps this one. Ignore a reaction that you do not know. */
  reaction?(reaction: { seat: number; reaction: string }): void;
  /** The server was restored from a backup. Drop your events: the next update starts from the first. */
  reset?(): void;
}

export interface MyHandlers extends SocketHandlers {
  /** My unfinished matches. It comes first, and again only when another player signs in. */
  matches?(matches: Match[]): void;
  /** One of my matches has changed, perhaps while the connection was down. */
  match?(match: Match): void;
  /** While the connection was down, this match became one that I cannot see. */
  gone?(id: string): void;
  /** A new notice. Those that came while the connection was down are only in the inbox. */
  notice?(notice: Schemas["Notice"]): void;
  /** Something should be read again. What changed while the connection was down is not told. */
  changed?(what: "challenges" | "data" | "friends" | "inbox" | "me"): void;
}

export interface ContestHandlers extends SocketHandlers {
  /** Read the contest and its standings: at each connection, and when they have changed. */
  changed?(): void;
}

export interface Watch {
  /** Connect again now, as when an app comes back to the foreground. */
  reconnect(): void;
  close(): void;
}

/** What a client saw before the secret was out. `nonces` are its own, by the seq of their roll. `bots` are seats. */
export interface Seen {
  /** The first that it saw. */
  commitment?: string;
  /** The last commitment that it saw, if a restore has changed it. */
  latest?: string;
  nonces?: Record<number, string>;
  /** For each of `nonces`, the commitment that it was sent under, and the seat that rolled. */
  rolls?: Record<number, { commitment?: string; seat?: number }>;
  bots?: number[];
  /** The match's id or, for a board, `{contest id}/{board}`. */
  source?: string;
  /** Those of a board's contest. */
  commitments?: string[];
}

/** A match with all of its events and, if it is a board, perhaps its contest. */
export interface DiceRecord {
  match: Match;
  events: MatchEvent[];
  contest?: Pick<Schemas["Contest"], "id" | "commitments">;
}

/** `reseeds` is there if restores from a backup have replaced the secret, and counts them. */
export type DiceCheck =
  | { ok: true; rolls: number; reseeds?: number }
  | { ok: false; fault: "no_secret" | "missing_events" | "commitment" | "nonce" | "dice"; seq?: number };
