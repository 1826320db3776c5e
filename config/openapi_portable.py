"""Loosen the exact OpenAPI document, so that generated clients compile, and read the answers of later servers."""

import json
import re
from collections.abc import Iterator
from typing import Any

from common.api.parsing import Json
from common.api.schema import KNOWN_VALUES

_REF = "#/components/schemas/"
# Swift has a `Result` of its own.
_RENAMED = {"Result": "MatchResult"}
# Every Kotlin enum has these members already.
_TAKEN_IN_ENUMS = {"name", "ordinal", "entries", "value"}
# Twelve tiles, scored by digits, do not fit in 32 bits.
_SCORE = re.compile(r"(\w+_)?(score|par|total)")
_LIMITS = ("minimum", "maximum", "minItems", "maxItems", "minLength", "maxLength", "pattern")


def portable(exact: Json) -> Json:
    document = _renamed(exact)
    schemas = document["components"]["schemas"]
    for name, schema in list(schemas.items()):
        if "discriminator" in schema:
            schemas |= _as_one_shape(name, schemas)
        if schema.get("additionalProperties") is False:
            schemas |= _set_lists_apart(name, schema)
    operations = [operation for path in document["paths"].values() for operation in path.values()]
    for schema in _reached([operation["responses"] for operation in operations], schemas):
        _allow_later_values(schema)
    for node in _objects(document):
        _simplify(node)
    return document


def _renamed(exact: Json) -> Json:
    """A copy in which no part is shared, since parts are then changed in place."""
    text = json.dumps(exact)
    for old, new in _RENAMED.items():
        text = text.replace(f'"{_REF}{old}"', f'"{_REF}{new}"')
    document = json.loads(text)
    components = document["components"]
    components["schemas"] = {_RENAMED.get(name, name): schema for name, schema in components["schemas"].items()}
    return document


def _as_one_shape(name: str, schemas: Json) -> Json:
    """A union of events, as one event whose `data` has every kind's fields. Each kind's own schema stays beside it."""
    references = schemas[name]["discriminator"]["mapping"]
    kinds = {kind: _resolved({"$ref": reference}, schemas) for kind, reference in references.items()}
    data = _united({kind: _resolved(shape["properties"]["data"], schemas) for kind, shape in kinds.items()})
    envelope = _united({kind: {"properties": shape["properties"] | {"data": {}}} for kind, shape in kinds.items()})
    envelope["properties"]["data"] = {"$ref": f"{_REF}{name}Data"}
    listed = ", ".join(f"`{reference.removeprefix(_REF)}`" for reference in references.values())
    envelope["description"] = (
        f"One thing that happened in a match. Skip any `type` that you do not know. The exact shapes are {listed}."
    )
    data["description"] = "The details of an event. The event's `type` says which of these fields are present."
    required = next(iter(kinds.values()))["required"]
    return {name: envelope | {"required": required, "x-shapes": references}, f"{name}Data": data}


def _united(shapes: dict[str, Json]) -> Json:
    """An object with the fields of every kind's shape, each optional."""
    fields: dict[str, dict[str, Json]] = {}
    for kind, shape in shapes.items():
        for name, field in shape.get("properties", {}).items():
            fields.setdefault(name, {})[kind] = field
    united = {name: _widest(name, [*uses.values()]) | _meanings(uses, len(shapes)) for name, uses in fields.items()}
    return {"type": "object", "properties": united}


def _meanings(uses: dict[str, Json], all_kinds: int) -> Json:
    """A field's description: what it means in each kind, unless all kinds have it and agree."""
    kinds_by_text: dict[str, list[str]] = {}
    for kind, use in uses.items():
        if "description" in use:
            kinds_by_text.setdefault(use["description"], []).append(f"`{kind}`")
    lines = [
        text if len(kinds) == all_kinds else f"{', '.join(kinds)}: {text}" for text, kinds in kinds_by_text.items()
    ]
    return {"description": "\n\n".join(lines)} if lines else {}


def _widest(name: str, uses: list[Json]) -> Json:
    first, *others = (_type_of(use) for use in uses)
    if any(other != first for other in others):
        raise TypeError(f"Events give `{name}` different types, and a generated client has one field for them all.")
    if all("enum" in use for use in uses):
        first["enum"] = list(dict.fromkeys(value for use in uses for value in use["enum"]))
    return first | ({"nullable": True} if any(use.get("nullable") for use in uses) else {})


def _type_of(field: Json) -> Json:
    if "oneOf" in field:
        return {"type": field["oneOf"][0]["type"]}
    kept = {key: value for key, value in field.items() if key not in (*_LIMITS, "description", "enum", "nullable")}
    return json.loads(json.dumps(kept | ({"items": _type_of(field["items"])} if "items" in field else {})))


def _set_lists_apart(name: str, body: Json) -> Json:
    """Dart sends an unset list as `[]`, which would empty it. Behind a nullable reference, it sends null."""
    lists = {}
    for field, schema in body["properties"].items():
        if schema.get("type") == "array" and field not in body.get("required", ()):
            own_name = name + field.title().replace("_", "")
            lists[own_name] = schema
            note = {"description": schema["description"]} if "description" in schema else {}
            body["properties"][field] = {"allOf": [{"$ref": _REF + own_name}], "nullable": True} | note
    return lists


def _allow_later_values(schema: Json) -> None:
    if "enum" in schema:
        _list_as_known(schema)
    schema.pop("maximum", None)
    schema.pop("maxItems", None)


def _simplify(node: Json) -> None:
    if "oneOf" in node:  # Text of some form, or else blank.
        node["type"] = node.pop("oneOf")[0]["type"]
    if node.get("type") == "integer" and "enum" in node:  # Kotlin would send "2".
        values = _list_as_known(node)
        node |= {"minimum": min(values), "maximum": max(values)}
    if node.get("type") == "string" and _TAKEN_IN_ENUMS & set(node.get("enum", ())):
        _list_as_known(node)
    if node.get("format") == "date":
        # Dart would make a moment of it, and send that.
        del node["format"]
    for name, field in node.get("properties", {}).items():
        if _SCORE.fullmatch(name) and field.get("type") == "integer":
            field["format"] = "int64"


def _list_as_known(schema: Json) -> list[Any]:
    values = schema[KNOWN_VALUES] = [value for value in schema.pop("enum") if value is not None]
    listed = ", ".join(f"`{value}`" for value in values)
    schema["description"] = f"{schema.get('description', '')}\n\nKnown values: {listed}.".strip()
    return values


def _resolved(schema: Json, schemas: Json) -> Json:
    return schemas[schema["$ref"].removeprefix(_REF)] if "$ref" in schema else schema


def _reached(start: Any, schemas: Json) -> Iterator[Json]:
    """Every object in `start`, and in the schemas that it leads to."""
    waiting, seen = [start], set()
    while waiting:
        for node in _objects(waiting.pop()):
            yield node
            if "$ref" in node and node["$ref"] not in seen:
                seen.add(node["$ref"])
                waiting.append(_resolved(node, schemas))


def _objects(node: Any) -> Iterator[Json]:
    """Each JSON object within, but for those that map the names of fields, which could be taken for keywords."""
    if isinstance(node, dict):
        yield node
        node = [list(inner.values()) if key == "properties" else inner for key, inner in node.items()]
    for inner in node if isinstance(node, list) else ():
        yield from _objects(inner)
