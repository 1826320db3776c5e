"""The AsyncAPI document. Its schemas come from the OpenAPI document, so the two cannot disagree."""

from typing import Any

from django.conf import settings

from accounts.services import app_settings, changes
from common.api.parsing import Json
from common.api.schema import KNOWN_VALUES
from games.live.match_socket import COMMANDS

_INTRODUCTION = """The WebSockets, which tell an app of changes as they happen. Each frame is a JSON object with a \
`type`. Ignore frame types and event types that you do not know.

To sign in, send `Authorization: Bearer TOKEN` when you connect. A browser cannot set that header, so it offers two \
subprotocols instead: `bearer` and the token.

The server sends an `error` frame before it closes a socket. The close code is 4000 plus that error's `status`:

- 4400, 4413: `after` is not valid, or a frame is larger than 64 KiB. Fix the client.
- 4401: the token is wrong or revoked. Sign in again.
- 4403: the player is banned, or the app is outdated. Show the error's `detail`.
- 4404: the match or contest does not exist, or the player may not see it. Do not connect again.
- 4408: the client read frames too slowly. Connect again.
- 4429: too many sockets or frames. Close some, wait, and connect again.
- 4500, 4503: the server has failed or is stopping. Wait a moment, and connect again.

When you connect to a match again, send `after` to get the events that you missed."""
_INTEGER, _TEXT = {"type": "integer"}, {"type": "string"}
_ID = {"type": ["string", "null"], "description": "The `id` of the frame that this answers. Null if it had none."}
_CHANGED = """What to read again:

- `me`: `GET /me`.
- `friends`: `GET /me/friends` and `GET /me/blocks`.
- `challenges`: `GET /me/challenges`.
- `inbox`: `GET /me/inbox`.
- `data`: `GET /me/data`.
- `contest`: the contest and its standings."""


def document(schemas: Json) -> Json:
    """`schemas` are the OpenAPI document's."""
    schemas = _as_json_schema(schemas)
    messages = _server_messages(schemas) | {name: _command(name, schemas) for name in COMMANDS}
    watching, following = (
        ["update", "presence", "reaction", "heartbeat", "ack", "error"],
        ["matches", "match", "notice", "changed", "heartbeat", "error"],
    )
    of_a_contest = ["changed", "heartbeat", "error"]
    scheme, host = settings.PUBLIC_URL.split("://")
    after = _described(
        _INTEGER | {"minimum": 0},
        "The `seq` of the last event that you have. The first `update` then holds all later events. Send 0 for every "
        "event, or leave it out for no past events.",
    )
    return {
        "asyncapi": "3.0.0",
        "info": {
            "title": settings.SPECTACULAR_SETTINGS["TITLE"],
            "version": settings.SPECTACULAR_SETTINGS["VERSION"],
            "description": _INTRODUCTION,
        },
        "defaultContentType": "application/json",
        "servers": {"server": {"host": host, "protocol": scheme.replace("http", "ws")}},
        "channels": {
            "match": {
                "address": "/ws/v1/matches/{id}",
                "description": "Follows one match. Watching needs no token unless the match is private. "
                "With a token, a player can also send moves.",
                "parameters": {"id": {"description": "The match's id."}},
                "bindings": {"ws": {"query": {"type": "object", "properties": {"after": after}}}},
                "messages": {name: _ref("components/messages", name) for name in [*watching, *COMMANDS]},
            },
            "me": {
                "address": "/ws/v1/me",
                "description": "Follows the signed-in player's matches, notices and account. It needs a token. "
                "Open it before you read `GET /me/home`, so that you miss no change.",
                "messages": {name: _ref("components/messages", name) for name in following},
            },
            "contest": {
                "address": "/ws/v1/contests/{id}",
                "description": "Follows one contest, and needs no token. It sends `changed` when you connect, and "
                "again whenever the contest's players, standings or status change.",
                "parameters": {"id": {"description": "The contest's id."}},
                "messages": {name: _ref("components/messages", name) for name in of_a_contest},
            },
        },
        "operations": {
            "watchMatch": _operation("send", "match", watching),
            "playMatch": _operation("receive", "match", [*COMMANDS]),
            "followMyMatches": _operation("send", "me", following),
            "watchContest": _operation("send", "contest", of_a_contest),
        },
        "components": {"messages": messages, "schemas": _reachable(messages, schemas, {})},
    }


def _server_messages(schemas: Json) -> Json:
    match = _ref("components/schemas", "Match")
    version = _described(_INTEGER, "The match's current `version`.")
    messages = [
        _message(
            "update",
            "The match and its new events. It is the first frame, and comes again after each change. "
            "Events arrive in order, once each, with no gaps.",
            schemas["Outcome"]["properties"],
        ),
        _message(
            "presence",
            "Who is connected to the match. It follows the first `update`, and comes again when that changes, "
            "at most once a second.",
            {
                "online": _described(
                    {"type": "array", "items": _INTEGER}, "The numbers of the seats whose players are connected."
                ),
                "spectators": _described(_INTEGER, "How many other sockets are open on the match."),
            },
        ),
        _message(
            "reaction",
            "A player has called `POST /matches/{id}/react`. Reactions are not stored, so only open sockets get them.",
            {
                "seat": _described(_INTEGER, "The number of the seat that reacted."),
                "reaction": _described(
                    _TEXT | {KNOWN_VALUES: [*app_settings.REACTIONS]}, "One of the `reactions` in `GET /app`."
                ),
            },
        ),
        _message(
            "heartbeat",
            "Sent after 20 seconds without any other frame. If no frame comes for 45 seconds, connect again. "
            "Only a match's socket includes `version`.",
            {},
            {"version": version},
        ),
        _message(
            "ack",
            "Your move succeeded. The `update` with the move's events comes before this frame.",
            {"id": _ID, "version": _described(_INTEGER, "The match's `version` after the move.")},
        ),
        _message(
            "error",
            "If this frame has an `id` field, the server refused one of your frames, and the socket stays open. "
            "If it has none, the server is about to close the socket.",
            {"error": _ref("components/schemas", "Problem")},
            {"id": _ID},
        ),
        _message(
            "matches",
            "The first frame. It lists the player's unfinished matches.",
            {"matches": {"type": "array", "items": match}},
        ),
        _message("match", "One of the player's matches has changed. This is its new state.", {"match": match}),
        _message(
            "notice",
            "A new notice has arrived in the player's inbox.",
            {"notice": _ref("components/schemas", "Notice")},
        ),
        _message(
            "changed",
            "Something that your app may be showing has changed. Read it again through the REST API.",
            {"what": _described(_TEXT | {KNOWN_VALUES: [*changes.KINDS, "contest"]}, _CHANGED)},
        ),
    ]
    return {message["name"]: message for message in messages}


def _command(name: str, schemas: Json) -> Json:
    body = schemas[COMMANDS[name][0].__name__]
    required = {field: body["properties"][field] for field in body.get("required", ())}
    optional = body["properties"] | {
        "id": _described(_TEXT, "Any text. The `ack` or `error` that answers this frame has the same `id`."),
        "idempotency_key": _described(
            _TEXT | {"minLength": 1, "maxLength": 255},
            "Makes the move safe to send again, as the REST API's `Idempotency-Key` header does.",
        ),
    }
    summary = f"Makes the same move as `POST /matches/{{id}}/{name}`. The server answers with `ack` or `error`."
    message = _message(name, summary, required, optional)
    message["payload"]["additionalProperties"] = False
    return message


def _message(name: str, summary: str, required: Json, optional: Json | None = None) -> Json:
    properties = {"type": {"type": "string", "const": name}} | required | (optional or {})
    payload = {"type": "object", "properties": properties, "required": ["type", *required]}
    return {"name": name, "summary": summary, "payload": payload}


def _described(schema: Json, description: str) -> Json:
    return schema | {"description": description}


def _operation(action: str, channel: str, names: list[str]) -> Json:
    messages = [_ref(f"channels/{channel}/messages", name) for name in names]
    return {"action": action, "channel": _ref("channels", channel), "messages": messages}


def _ref(section: str, name: str) -> Json:
    return {"$ref": f"#/{section}/{name}"}


def _as_json_schema(node: Any) -> Any:
    """Without the two OpenAPI 3.0 keywords that AsyncAPI says another way."""
    if isinstance(node, list):
        return [_as_json_schema(item) for item in node]
    if not isinstance(node, dict):
        return node
    schema = {key: _as_json_schema(value) for key, value in node.items() if key not in ("nullable", "discriminator")}
    return {"anyOf": [schema, {"type": "null"}]} if node.get("nullable") else schema


def _reachable(node: Any, schemas: Json, found: Json) -> Json:
    if isinstance(node, dict) and (name := node.get("$ref", "").rpartition("/")[2]) and name not in found:
        found[name] = schemas[name]
        _reachable(schemas[name], schemas, found)
    for inner in node.values() if isinstance(node, dict) else node if isinstance(node, list) else ():
        _reachable(inner, schemas, found)
    return found
