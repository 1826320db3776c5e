"""What reaches a real server: odd bodies, odd paths and broken HTTP."""

import socket
import time
from datetime import datetime

import pytest
from django.utils.http import parse_http_date

from common.runtime import lanes
from tests.support.client import invalid, ok, refused
from tests.support.sandbox import Sandbox

JSON = {"Content-Type": "application/json"}


def raw(server, request):
    with socket.create_connection(("127.0.0.1", server.port), timeout=20) as connection:
        connection.sendall(request)
        return connection.recv(65536)


@pytest.mark.parametrize(
    "content",
    [
        lambda: iter([b'{"name":', b' "Ana"}']),
        lambda: b'\xef\xbb\xbf{"name": "Ana"}',
        lambda: '{"name": "Ana"}'.encode("utf-16"),
        lambda: b'{"name": "Ana"}' + b" " * 65521,
    ],
    ids=["chunked", "byte-order mark", "UTF-16", "64 KiB"],
)
def test_bodies_that_are_accepted(server, content):
    assert ok(server.api.post("/auth/guest", content=content(), headers=JSON), 201)["player"]["name"] == "Ana"


@pytest.mark.parametrize(
    ("content", "code"),
    [
        (b"{", "malformed"),
        (b"[" * 30000, "malformed"),
        (b'{"name": "\\ud800"}', "malformed"),
        (b'{"name": "\xff"}', "malformed"),
        (b'{"name": NaN}', "malformed"),
        (b'{"name": -Infinity}', "malformed"),
        (b'{"name": 1e999}', "malformed"),
        (b'{"name": ' + b"9" * 400 + b"}", "malformed"),
        (b'{"name": ' + b"1" * 5000 + b"}", "malformed"),
        (b'{"\\udc00": 1}', "malformed"),
        (b'{"name": "\xed\xa0\x80"}', "malformed"),
        (b"\x00", "malformed"),
        (b'{"name": ' + b"[" * 900 + b"]" * 900 + b"}", "invalid"),
        (b'{"name": "a\\u0000"}', "invalid"),
        (b'{"%(x)s": 1}', "invalid"),
        (b'{"": 1}', "invalid"),
        (b"[]", "invalid"),
        (b"null", "invalid"),
    ],
    ids=lambda value: repr(value[:20]),
)
def test_bodies_that_are_refused(server, content, code):
    refused(server.api.post("/auth/guest", content=content, headers=JSON), 400, code)


@pytest.mark.parametrize("kind", ["application/x-www-form-urlencoded", "multipart/form-data", "text/plain"])
def test_only_json_is_taken(server, kind):
    refused(
        server.api.post("/auth/guest", content=b"{}", headers={"Content-Type": kind}), 415, "unsupported_media_type"
    )


def test_a_large_body_is_refused_before_it_is_read(server):
    refused(server.api.post("/auth/guest", content=b" " * 65537, headers=JSON), 413, "too_large")
    head = b"POST /api/v1/auth/guest HTTP/1.1\r\nHost: localhost\r\n"
    assert raw(server, head + b"Content-Length: 300000000\r\nExpect: 100-continue\r\n\r\n").startswith(b"HTTP/1.1 413")
    assert b"too_large" in raw(server, head + b"Transfer-Encoding: chunked\r\n\r\nfffffff\r\n" + b" " * 70000)


@pytest.mark.parametrize(
    "request_",
    [
        b"nonsense\r\n\r\n",
        b"GET /\xff HTTP/1.1\r\n\r\n",
        b"GET /?\xff HTTP/1.1\r\n\r\n",
        b"GET / HTTP/1.1\r\nContent-Length: x\r\n\r\n",
    ],
)
def test_broken_http_gets_a_problem(server, request_):
    answer = raw(server, request_)
    assert answer.startswith(b"HTTP/1.1 400") and b'"malformed"' in answer


def test_a_trailing_slash_never_redirects(server):
    guest = server.api.session(server.api.post("/auth/guest/"), 201)
    assert ok(guest.get("/me/")) == ok(guest.get("/me"))


@pytest.mark.parametrize(
    "path",
    [
        "/nowhere",
        "/api/v1",
        "/api/v1/nowhere",
        "/api/v2/me",
        "/api/v1/matches/7",
        "/api/v1/invites/%00",
        "/static/none.css",
    ],
)
def test_an_unknown_path_is_a_problem(server, path):
    refused(server.http.get(path), 404, "not_found")
    refused(server.http.post(path + "/x"), 404, "not_found")


def test_a_wrong_method_says_what_is_allowed(server):
    response = server.api.get("/auth/guest")
    refused(response, 405, "method_not_allowed")
    assert "POST" in response.headers["Allow"]


def test_any_accept_header_gets_json(server):
    assert "results" in ok(server.api.get("/matches", headers={"Accept": "text/html"}))


def test_the_reference_page_takes_any_accept_header_and_only_get(server):
    assert "swagger-ui" in server.http.get("/api/docs", headers={"Accept": "application/json"}).text
    for method in ("POST", "OPTIONS"):
        refused(server.http.request(method, "/api/docs"), 405, "method_not_allowed")


def test_links_never_follow_the_host_header(server):
    guest = server.api.guest()
    guest.create(), guest.create()
    assert ok(guest.get("/me/matches", limit=1))["next"].startswith(f"http://localhost:{server.port}/")
    assert invalid(guest.get("/me", headers={"Host": "elsewhere.example"})) == {"Host"}
    assert ok(server.http.get("/readyz", headers={"Host": "pod.example"})) == ok(server.http.get("/healthz/"))


def test_any_origin_may_call_the_api(server):
    asking = {"Origin": "https://app.example", "Access-Control-Request-Method": "POST"}
    allowed = server.api.request("OPTIONS", "/matches", headers=asking).headers
    assert (
        allowed["Access-Control-Allow-Origin"] == "*" and "idempotency-key" in allowed["Access-Control-Allow-Headers"]
    )
    assert server.api.get("/nowhere", headers=asking).headers["Access-Control-Allow-Origin"] == "*"


def test_every_answer_carries_one_date(server):
    answers = [server.http.get(path) for path in ("/", "/healthz", "/api/v1/nowhere", "/static/client/main.js")]
    for answer in (*answers, server.api.post("/auth/guest", content=b" " * 70_000)):
        (date,) = answer.headers.get_list("Date")
        assert abs(parse_http_date(date) - time.time()) < 60


def test_the_date_header_and_now_come_from_one_clock(tmp_path):
    """The JavaScript library sets its clock by both."""
    with Sandbox(tmp_path) as server:
        server.start().skip(days=3)
        answer = server.api.get("/app")
    assert abs(parse_http_date(answer.headers["Date"]) - datetime.fromisoformat(ok(answer)["now"]).timestamp()) < 60


def test_a_page_on_another_origin_can_read_a_refusal_at_the_door(api):
    page = {"Origin": "https://app.example"}
    with lanes.refusing():
        asked = api.request("OPTIONS", "/matches", headers=page | {"Access-Control-Request-Method": "POST"})
        refusal = api.post("/matches", headers=page)
    assert asked.status_code == 200 and "authorization" in asked.headers["Access-Control-Allow-Headers"]
    assert refused(refusal, 503, "unavailable") and refusal.headers["Retry-After"]
    for response in (refusal, api.get("/me", headers=page)):
        assert response.headers["Access-Control-Allow-Origin"] == "*"
        assert {"retry-after", "date"} <= set(response.headers["Access-Control-Expose-Headers"].split(", "))


def test_well_known_files_are_served_from_the_data_folder_alone(server):
    (folder := server.folder / "data" / "well-known").mkdir()
    (folder / "apple-app-site-association").write_text("{}")
    assert server.http.get("/.well-known/apple-app-site-association").headers["Content-Type"] == "application/json"
    refused(server.http.get("/.well-known/%2e%2e/secret_key"), 404, "not_found")
