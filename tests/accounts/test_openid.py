import hashlib
import time
from functools import partial

from accounts.services.auth import openid
from tests.support.client import PASSWORD, invalid, ok, refused
from tests.support.neighbours import Issuer
from tests.support.threads import at_once


def sign_in(caller, token, **fields):
    return caller.post("/auth/oidc", {"provider": "test", "id_token": token} | fields)


def test_a_new_identity_makes_an_account_and_a_known_one_signs_into_it(api, issuer):
    player = ok(sign_in(api, issuer.token(), name="Ana"))["player"]
    assert player == {"id": player["id"], "name": "Ana", "username": None, "is_guest": False, "avatar": None}
    assert ok(sign_in(api, issuer.token(), name="Other"))["player"] == player
    assert ok(sign_in(api.guest(), issuer.token()))["player"] == player
    assert ok(sign_in(api, issuer.token("another")))["player"]["id"] != player["id"]
    assert issuer.key_fetches == 1


def test_a_new_identity_is_linked_to_the_caller(api, ana, issuer):
    member = api.register()
    for caller, password in ((ana, None), (member, PASSWORD)):
        assert ok(sign_in(caller, issuer.token(caller.id), password=password))["token"] == caller.token
        assert api.session(sign_in(api, issuer.token(caller.id))).id == caller.id
    assert ok(ana.get("/me")).items() >= {"name": "Ana", "is_guest": False}.items()
    refused(sign_in(member, issuer.token(ana.id)), 409, "identity_taken")


def test_an_identity_is_never_joined_by_its_email(api, member, issuer):
    stranger = api.session(sign_in(api, issuer.token(email="ana@example.org", email_verified=True)))
    assert stranger.id != member.id and ok(stranger.get("/me"))["email"] is None


def test_an_account_without_a_password_needs_none_to_set_one(api, issuer):
    ana = api.session(sign_in(api, issuer.token()))
    ok(ana.post("/me/password", {"password": PASSWORD}), 204)
    assert invalid(ana.post("/me/delete")) == {"password"}


def test_first_sign_ins_that_race_make_one_account(api, issuer):
    answers = at_once(partial(sign_in, api, issuer.token()) for _ in range(4))
    assert len({ok(answer)["player"]["id"] for answer in answers}) == 1


def test_wrong_expired_and_reused_tokens_are_refused(api, issuer):
    ok(sign_in(api, used := issuer.token()))
    for token in (
        used,
        "not.a.token",
        "é",
        issuer.token(key=Issuer().key),
        issuer.token(algorithm="none"),
        issuer.token(algorithm="HS256", key="a shared secret of thirty-two bytes"),
        issuer.token(kid="unknown"),
        issuer.token(iss="https://elsewhere.example"),
        issuer.token(iss=issuer.url[:-1]),
        issuer.token(aud="another.app"),
        issuer.token(aud=None),
        issuer.token(exp=int(time.time()) - 60),
        issuer.token(exp=None),
        issuer.token(exp=10**30),
        issuer.token(nbf=int(time.time()) + 600),
        issuer.token(sub=None),
        issuer.token(sub="\x00"),
    ):
        refused(sign_in(api, token), 401, "bad_credentials")
    assert invalid(sign_in(api, issuer.token(), provider="other")) == {"provider"}


def test_the_nonce_is_the_given_one_or_its_sha_256(api, issuer):
    for claim in ("n", hashlib.sha256(b"n").hexdigest()):
        refused(sign_in(api, issuer.token(nonce=claim), nonce="m"), 401, "bad_credentials")
        ok(sign_in(api, issuer.token(nonce=claim), nonce="n"))
    refused(sign_in(api, issuer.token(), nonce="n"), 401, "bad_credentials")
    ok(sign_in(api, issuer.token(nonce="one that the app cannot see")))


def test_a_jwks_uri_replaces_discovery(api, issuer, settings, monkeypatch):
    monkeypatch.setattr(openid, "RETRY_SECONDS", 0)
    issuer.calls_itself = "https://elsewhere.example"
    refused(sign_in(api, issuer.token()), 503, "unavailable")
    settings.OIDC_PROVIDERS["test"]["jwks_uri"] = f"{issuer.url}/keys"
    ok(sign_in(api, issuer.token()))


def test_googles_two_spellings_are_one_issuer(api, issuer, settings, monkeypatch):
    keys = openid.Keys(issuer.url)
    monkeypatch.setattr(openid, "_keys_of", lambda name, jwks_uri: keys)
    settings.OIDC_PROVIDERS = {"test": issuer.providers["test"] | {"issuer": "https://accounts.google.com"}}
    spellings = ("https://accounts.google.com", "accounts.google.com")
    assert len({api.session(sign_in(api, issuer.token(iss=spelling))).id for spelling in spellings}) == 1


def test_keys_follow_their_rotation_without_flooding_the_issuer(api, issuer):
    ok(sign_in(api, issuer.token()))
    old = issuer.token()
    issuer.rotate()
    ok(sign_in(api, issuer.token()))
    for _ in range(20):
        refused(sign_in(api, old), 401, "bad_credentials")
    assert issuer.key_fetches == openid.FETCHES_A_MINUTE


def test_an_issuer_that_is_down_is_503_unless_its_key_is_known(api, issuer, monkeypatch):
    monkeypatch.setattr(openid, "RETRY_SECONDS", 0)
    issuer.down = True
    token = issuer.token()
    assert sign_in(api, token).headers["Retry-After"] == "1"
    issuer.down = False
    ok(sign_in(api, token))
    issuer.down = True
    monkeypatch.setattr(openid, "KEYS_FRESH_SECONDS", 0)
    ok(sign_in(api, issuer.token()))
    issuer.rotate()
    refused(sign_in(api, issuer.token()), 503, "unavailable")
