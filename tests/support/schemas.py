import jsonschema

from config.openapi import APPS, exact_document


def as_json_schema(node):
    """OpenAPI 3.0's `nullable`, as JSON Schema says it. Objects are closed, so an undocumented field fails too."""
    if isinstance(node, list):
        return [as_json_schema(item) for item in node]
    if not isinstance(node, dict):
        return node
    schema = {key: as_json_schema(value) for key, value in node.items() if key != "nullable"}
    if node.get("type") == "object" and "properties" in node:
        schema.setdefault("additionalProperties", False)
    return {"anyOf": [schema, {"type": "null"}]} if node.get("nullable") else schema


def assert_fits(document, name, value, urlconf=APPS):
    """It must fit the exact document too, which knows each enum's values and each event's fields."""
    for each in (document, exact_document(urlconf)):
        components = {"schemas": as_json_schema(each["components"]["schemas"])}
        jsonschema.Draft7Validator({"$ref": f"#/components/schemas/{name}", "components": components}).validate(value)


def assert_frames_fit(document, operation, frames):
    """Each frame is a message of the AsyncAPI operation, and each of its messages is among the frames."""
    names = {message["$ref"].rpartition("/")[2] for message in document["operations"][operation]["messages"]}
    assert {frame["type"] for frame in frames} == names, (operation, frames)
    components = as_json_schema(document["components"])
    for frame in frames:
        schema = {"$ref": f"#/components/messages/{frame['type']}/payload", "components": components}
        jsonschema.Draft7Validator(schema).validate(frame)
