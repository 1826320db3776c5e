"""The OpenAPI documents explain every call, parameter and field."""

import pytest

from tests.support.client import ok

# An event's `data` is explained by its `type`.
SELF_EXPLAINING = {"id", "created_at", "updated_at", "results", "data"}


@pytest.fixture(
    params=[f"{place}/openapi.json{query}" for place in ("", "/service") for query in ("", "?shapes=exact")]
)
def document(request, api):
    return ok(api.get(request.param))


def calls(document):
    return [call for path in document["paths"].values() for call in path.values()]


def undescribed(named):
    return [f"{owner}.{name}" for owner, name, it in named if name not in SELF_EXPLAINING and not it.get("description")]


def test_every_call_has_a_description(document):
    """It is the docstring of the view's method."""
    assert [call["operationId"] for call in calls(document) if not call.get("description")] == []


def test_every_parameter_and_header_has_a_description(document):
    named = []
    for call in calls(document):
        headers = [header for answer in call["responses"].values() for header in answer.get("headers", {}).items()]
        parameters = [(parameter["name"], parameter) for parameter in call.get("parameters", ())]
        named += [(call["operationId"], name, it) for name, it in headers + parameters]
    assert undescribed(named) == []


def test_every_field_has_a_description(document):
    """It is the field's `help_text`, or else the docstring of the shape that the field holds.

    A `help_text` on such a field would wrap its `$ref` in `allOf`, which can change generated clients.
    """
    schemas = document["components"]["schemas"]
    named = [
        (owner, name, schemas[field["$ref"].rpartition("/")[2]] if "$ref" in field else field)
        for owner, schema in schemas.items()
        for name, field in schema.get("properties", {}).items()
    ]
    assert undescribed(named) == []
