"""Clients generated with the commands in the client guide, on real traffic."""

import json
import re

import pytest

from games.studio import keys
from tests.generated import tools, tour
from tests.generated.app import App, assert_kept, in_capitals
from tests.support.client import LOCAL, ME, ok, play_out
from tests.support.server import PROJECT
from tests.support.service import Service

SWIFTS_OWN = {"Bool", "Date", "Double", "Int", "Int64", "String", "Encoder"}
SWIFTS_PROTOCOLS = {"CaseIterable", "Codable", "CodingKey", "Hashable", "Identifiable", "Sendable"}


@pytest.fixture
def world(mailbox, issuer, clock):
    return mailbox, issuer, clock


@pytest.fixture
def folder(api, tmp_path):
    (tmp_path / "openapi.json").write_bytes(api.get("/openapi.json").content)
    return tmp_path


def test_the_tour_calls_every_operation_and_may_write_ids_in_capitals(api, world):
    tour.take(App(api, spell=in_capitals), *world)


def test_the_docs_name_the_versions_that_are_tested():
    pins = re.search(r"^pip install (.*)", tools.PAGE, re.MULTILINE)[1].split()
    assert set(pins) <= set((tools.HERE / "requirements.txt").read_text().split())


@pytest.mark.services
@pytest.mark.timeout(900)
@pytest.mark.parametrize("build", [tools.kotlin, tools.dart, tools.dart_with_no_options, tools.python])
def test_models_carry_every_request_and_answer_and_those_of_a_later_server(build, folder, api, world):
    with tools.running(build(folder)) as echo:
        tour.take(App(api, echo), *world)
        read_stored_events(echo)
        read_a_later_servers_answer(echo, api.guest())
        if build is not tools.dart_with_no_options:
            assert [echo(name, {}) for name in ("NewMatch", "ProfileChange", "DeviceChange")] == [{}, {}, {}]


@pytest.mark.services
@pytest.mark.timeout(900)
@pytest.mark.parametrize("build", [tools.kotlin, tools.python])
def test_models_of_the_services_document_carry_its_answers(build, tmp_path, api, ana, bia):
    (tmp_path / "openapi.json").write_bytes(api.get("/service/openapi.json").content)
    service = Service(api.http, keys.create("rewards", can_write=True)[1])
    match = play_out(ana.create(ME, LOCAL, rules={"tiles": 12, "scoring": "digits"}), ana)
    for _ in range(3):
        ana.do(ok(ana.post(f"/contests/{ok(ana.get('/daily'))['id']}/play"))["match"], "resign")
    (
        ok(ana.post("/me/merge", {"token": bia.token})),
        ok(service.post(f"/service/players/{ana.id}/ban", {"reason": "Rude"}), 204),
    )
    answers = {"DataRow": service.put(ana, "k", "é"), "FeedPage": service.feed()}
    answers |= {
        "ServicePlayerPage": service.get("/service/players"),
        "MatchRecord": service.get(f"/service/matches/{match['id']}/record"),
    }
    with tools.running(build(tmp_path)) as echo:
        for name, answer in answers.items():
            assert_kept(ok(answer), echo(name, ok(answer)))


def read_stored_events(echo):
    """These have the kinds that only staff or time can cause."""
    files = PROJECT.glob("tests/fixtures/format-1/records/*.json")
    events = [event for file in files for event in json.loads(file.read_text())["events"]]
    assert {"match_voided", "match_cancelled"} <= {event["type"] for event in events}
    for event in events:
        assert_kept(event, echo("MatchEvent", event))


def read_a_later_servers_answer(echo, ana):
    match = play_out(ana.create(ME, LOCAL), ana)
    record = ok(ana.get(f"/matches/{match['id']}/record"))
    record["match"] |= {"status": "paused", "rules": match["rules"] | {"tiles": 15, "wins_needed": 9}}
    record["match"]["seats"][0] |= {"kind": "team", "level": "master"}
    record["events"].append(record["events"][-1] | {"type": "match_paused", "data": {"reason": "weather"}})
    later = json.loads(json.dumps(record))
    for part in (later, later["match"], later["events"][-1], later["events"][-1]["data"]):
        part["forecast"] = {"rain": [1]}
    made = echo("MatchRecord", later)
    for part in (made, made["match"], made["events"][-1], made["events"][-1]["data"]):
        part.pop("forecast", None)  # Python keeps it.
    assert_kept(record, made)
    problem = {"status": 409, "code": "match_paused", "title": "Paused", "detail": "Wait."}
    assert_kept(problem, echo("Problem", problem))


@pytest.mark.services
@pytest.mark.timeout(900)
def test_the_docs_python_program_plays_a_match(server, folder):
    program = re.search(r"^```python\n(.*?)^```", tools.PAGE, re.MULTILINE | re.DOTALL)[1]
    program = program.replace("http://localhost:8000", server.url)
    match, reason = tools.run("python", "-c", program, cwd=tools.generate("python", folder)).split()
    played = server.api.fetch({"id": match})
    assert (played["status"], played["result"]["reason"]) == ("finished", reason)


@pytest.mark.services
@pytest.mark.timeout(900)
def test_swifts_models_parse_hide_no_type_and_use_none_that_is_missing(api, folder):
    source = tools.generate("swift", folder) / "Sources/OpenAPIClient"
    models = json.loads(tools.run("python", tools.HERE / "read_swift.py", source / "Models", cwd=folder))
    assert models["broken"] == []
    runtime = "".join(file.read_text() for file in source.glob("Infrastructure/*.swift"))
    runtime = re.sub(r'//.*|/\*[\s\S]*?\*/|".*"', "", runtime)
    names = {file.stem for file in source.glob("Models/*.swift")}
    assert "MatchResult" in names and not names & set(re.findall(r"\w+", runtime))
    provided = set(re.findall(r"\b(?:struct|enum|class|protocol) (\w+)", runtime)) | SWIFTS_OWN | SWIFTS_PROTOCOLS
    assert set(models["used"]) - set(models["declared"]) <= provided
    assert "public var score: Int64?" in (source / "Models/Seat.swift").read_text()
    calls = "".join(file.read_text() for file in source.glob("APIs/*.swift"))
    assert set(re.findall(r"func (\w+)WithRequestBuilder", calls)) == set(App(api).operations)
