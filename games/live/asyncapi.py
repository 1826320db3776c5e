"""The AsyncAPI document. Its schemas come from the OpenAPI document, so the two cannot disagree."""

from typing import Any

from django.conf import settings

from accounts.services import app_settings, changes
from common.api.parsing import Json
from common.api.schema import KNOWN_VALUES
from games.live.match_socket import COMMANDS

_CLOSING = """A token goes in the `Authorization` header or, from a browser, as the subprotocols `bearer` and the token.

Before the server closes a socket it sends an `error` frame. The close code is 4000 plus that problem's status: \
4401 for a bad or revoked token, 4404 for a match that you may not see, 4408 for reading too slowly, 4429 for too \
many sockets or frames, and 4503 for a server that is stopping. After 4408 or 4503, connect again with `after`.

Ignore frame and event types that you do not know."""
_INTEGER, _TEXT = {"type": "integer"}, {"type": "string"}
_ID = {"type": ["string", "null"], "description": "The `id` of the client's frame."}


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
    after = {"type": "integer", "minimum": 0, "description": "The last seq that you have."}
    return {
        "asyncapi": "3.0.0",
        "info": {
            "title": settings.SPECTACULAR_SETTINGS["TITLE"],
            "version": settings.SPECTACULAR_SETTINGS["VERSION"],
            "description": _CLOSING,
        },
        "defaultContentType": "application/json",
        "servers": {"server": {"host": host, "protocol": scheme.replace("http", "ws")}},
        "channels": {
            "match": {
                "address": "/ws/v1/matches/{id}",
                "parameters": {"id": {"description": "The match's id."}},
                "bindings": {"ws": {"query": {"type": "object", "properties": {"after": after}}}},
                "messages": {name: _ref("components/messages", name) for name in [*watching, *COMMANDS]},
            },
            "me": {
                "address": "/ws/v1/me",
                "description": "Needs a token.",
                "messages": {name: _ref("components/messages", name) for name in following},
            },
            "contest": {
                "address": "/ws/v1/contests/{id}",
                "description": "Sends `changed` first, and when its players, standings or status change.",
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
    messages = [
        _message(
            "update",
            "The first frame, then one for each change. Events come in order, once each, with no gaps.",
            schemas["Outcome"]["properties"],
        ),
        _message(
            "presence",
            "After the first update, and when it changes, at most once a second.",
            {"online": {"type": "array", "items": _INTEGER}, "spectators": _INTEGER},
        ),
        _message(
            "reaction",
            "A seated player has reacted. It is not stored, so only those who are connected get it.",
            {"seat": _INTEGER, "reaction": _TEXT | {KNOWN_VALUES: [*app_settings.REACTIONS]}},
        ),
        _message("heartbeat", "After 20 s of silence. A match's socket adds `version`.", {}, {"version": _INTEGER}),
        _message(
            "ack", "A command succeeded. It follows the update with its events.", {"id": _ID, "version": _INTEGER}
        ),
        _message(
            "error",
            "With `id`, a frame was refused and the socket stays open. Without it, the socket is closing.",
            {"error": _ref("components/schemas", "Problem")},
            {"id": _ID},
        ),
        _message("matches", "The first frame: my unfinished matches.", {"matches": {"type": "array", "items": match}}),
        _message("match", "One of my matches has changed.", {"match": match}),
        _message("notice", "A new notice in my inbox.", {"notice": _ref("components/schemas", "Notice")}),
        _message(
            "changed",
            "Something of mine has changed, on any device, or the contest has. Read it again.",
            {"what": _TEXT | {KNOWN_VALUES: [*changes.KINDS, "contest"]}},
        ),
    ]
    return {message["name"]: message for message in messages}


def _command(name: str, schemas: Json) -> Json:
    body = schemas[COMMANDS[name][0].__name__]
    required = {field: body["properties"][field] for field in body.get("required", ())}
    optional = body["properties"] | {"id": _TEXT, "idempotency_key": _TEXT | {"minLength": 1, "maxLength": 255}}
    message = _message(name, f"The same as `POST /matches/{{id}}/{name}`.", required, optional)
    message["payload"]["additionalProperties"] = False
    return message


def _message(name: str, summary: str, required: Json, optional: Json | None = None) -> Json:
    properties = {"type": {"type": "string", "const": name}} | required | (optional or {})
    payload = {"type": "object", "properties": properties, "required": ["type", *required]}
    return {"name": name, "summary": summary, "payload": payload}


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
