"""STB_PUSH."""

import json
import re
from pathlib import Path

import pytest

from config import env
from config.env.push_services import push
from tests.support.push_services import PushServices
from tests.support.server import PROJECT


@pytest.fixture(scope="module")
def good(tmp_path_factory):
    with PushServices(tmp_path_factory.mktemp("keys")) as services:
        return services


@pytest.fixture
def read(monkeypatch):
    def read(value):
        monkeypatch.setenv("STB_PUSH", value if isinstance(value, str) else json.dumps(value))
        return push()

    return read


def refusal(read, value):
    with pytest.raises(env.WrongSetting) as raised:
        read(value)
    line = str(raised.value)
    assert line.startswith("STB_PUSH ") and "\n" not in line
    assert "hunter2" not in line and "PRIVATE" not in line
    return line


def test_the_usual_addresses(good, read):
    setups = read({name: {**given, "url": None} for name, given in good.setting.items() if name != "web"})
    assert {name: setup.url for name, setup in setups.items()} == {
        "apns": "https://api.push.apple.com",
        "apns_sandbox": "https://api.sandbox.push.apple.com",
        "fcm": "https://fcm.googleapis.com",
    }
    assert "PRIVATE" not in repr(setups)


def test_one_key_serves_both_of_apples_environments_unless_the_sandbox_has_its_own(good, read):
    def keys(**setting):
        return {name: (setup.key.key_id, setup.url.split(".")[1]) for name, setup in read(setting).items()}

    one, other = (good.apns.setting | {"key_id": id, "url": None} for id in ("ONE", "OTHER"))
    assert keys(apns=one) == {"apns": ("ONE", "push"), "apns_sandbox": ("ONE", "sandbox")}
    assert keys(apns_sandbox=other, apns=one) == {"apns": ("ONE", "push"), "apns_sandbox": ("OTHER", "sandbox")}
    assert keys(apns_sandbox=other) == {"apns_sandbox": ("OTHER", "sandbox")}
    assert "'apns_sandbox' must have its team_id" in refusal(read, {"apns": one, "apns_sandbox": {}})


def test_other_spellings(good, read):
    assert read("") == read("{}") == read('{"apns": null}') == {}
    assert read(f"'{json.dumps(good.setting, indent=2)}' # push") == read(good.setting)
    web = read(
        {"web": {"contact": " mailto:ops@example.org", "hosts": ["Push.Example:443", "*.b.example:8443", "[::1]:9"]}}
    )
    assert web["web"].contact == "mailto:ops@example.org"
    assert web["web"].hosts == ("push.example", "*.b.example:8443", "[::1]:9")
    assert read({"web": {"contact": "https://example.org/help"}})["web"].contact == "https://example.org/help"
    assert read({"fcm": good.fcm.setting | {"url": "https://Proxy.example/"}})["fcm"].url == "https://proxy.example"


def test_what_is_no_setup_at_all(read):
    for value in ("on", "[]", "null", "{'web': {}}", '{"web": {"contact": "a@b.c"},}', "[" * 9000):
        assert "must be JSON" in refusal(read, value)
    assert "line 2 column 3" in refusal(read, "{\n  web: {}}")
    assert "'gcm'" in refusal(read, {"gcm": {}})
    assert "an object with key_file" in refusal(read, {"fcm": "service-account.json"})
    assert "'apns' must have its team_id" in refusal(read, {"apns": {}})


def test_a_wrong_field_is_named(good, read):
    apples, googles = (good.setting[name]["key_file"] for name in ("apns", "fcm"))
    urls = (
        "http://a.example",
        "a.example",
        "https://u:hunter2@a.example",
        "https://a.example/v1",
        "https://a:x",
        "",
        7,
    )
    for service, field, values, named in (
        ("apns", "team_id", ("", " ", 7, None), "its team_id"),
        ("apns", "topic", ("org.example dice", "é"), "bundle id"),
        ("apns", "bundle", ("x",), "'apns' has 'bundle'"),
        ("apns", "key_file", ("nowhere.p8", "/", "a\0"), "cannot be read"),
        ("apns", "key_file", (googles, __file__, "/dev/null"), "not a .p8 key"),
        ("apns", "key_file", (Path(apples).read_text(),), "not the key itself"),
        ("fcm", "key_file", ("nowhere.json",), "cannot be read"),
        ("fcm", "key_file", (apples, "/dev/null"), "not a service account's"),
        ("fcm", "key_file", (Path(googles).read_text(),), "not the key itself"),
        ("apns", "url", urls, "a url"),
        ("fcm", "url", urls, "a url"),
        (
            "web",
            "contact",
            ("ops", "ops@example.org", "mailto:", "http://example.org", "a\n@b", "\ud800@b"),
            "a contact",
        ),
        ("web", "hosts", ([], [7], "a.example", {"a": 1}), "as a list"),
        (
            "web",
            "hosts",
            (["*"], ["*."], [""], ["https://a.example"], ["a.example/x"], ["a:0"]),
            "among its hosts",
        ),
    ):
        for value in values:
            assert named in refusal(read, {service: good.setting[service] | {field: value}}), value


def test_a_contact_that_safari_would_refuse(read):
    for host in ("localhost", "LocalHost.", "laptop", "laptop.local", "a.localhost", "a.invalid", "127.0.0.1"):
        for contact in (f"mailto:a.b@{host}", f"mailto:a@{host}?subject=a.b", f"https://{host}:8000/a@b.org"):
            assert f"Safari's service refuses {contact!r}" in refusal(read, {"web": {"contact": contact}})
    for contact in ("mailto:localhost@example.org", "mailto:a@local.example.org", "https://127.example.org/a.local"):
        assert read({"web": {"contact": contact}})["web"].contact == contact


def test_certificates_that_cannot_be_read(good, read, monkeypatch):
    for file in ("nowhere.pem", __file__):
        monkeypatch.setenv("SSL_CERT_FILE", file)
        assert "SSL_CERT_FILE" in refusal(read, good.setting) and read("") == {}


def test_a_service_account_that_cannot_serve(good, read, tmp_path):
    apples, file = Path(good.apns.setting["key_file"]).read_text(), tmp_path / "account.json"
    for wrong in (
        *({"private_key": key} for key in (apples, good.fcm.account["private_key"][:300], None)),
        *({"project_id": "a/b"}, {"client_email": ""}, {"private_key_id": 7}, {"token_uri": "http://127.0.0.1/token"}),
    ):
        file.write_text(json.dumps(good.fcm.account | wrong))
        assert "account.json" in refusal(read, {"fcm": good.fcm.setting | {"key_file": str(file)}})


def test_a_missing_key_file_stops_the_start_with_one_line(good, own_server):
    setting = json.dumps({"apns": good.apns.setting | {"key_file": "AuthKey.p8"}})
    done = own_server.run("serve", "--port=0", STB_PUSH=setting)
    expected = "STB_PUSH for 'apns' has the key_file 'AuthKey.p8', which cannot be read: No such file or directory.\n"
    assert (done.returncode, done.stderr) == (1, expected)


def test_the_example_in_the_manual(good, read):
    example = json.loads(re.search(r"STB_PUSH='(.*?)'", (PROJECT / "docs/push.md").read_text(), re.DOTALL)[1])
    for service in ("apns", "fcm"):
        example[service]["key_file"] = good.setting[service]["key_file"]
    assert read(example).keys() == {"apns", "apns_sandbox", "fcm", "web"}
