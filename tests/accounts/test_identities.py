import pytest

from accounts.models import Identity
from accounts.services.auth import passwords, signin
from accounts.services.mail import mailer
from tests.support.client import PASSWORD, invalid, ok, refused
from tests.support.migrating import fill_in_format_1

ADDRESS, NEW = "ana@example.org", "a new pass phrase"


def sign_in(caller, issuer, sub="someone", **fields):
    return caller.post("/auth/oidc", {"provider": "test", "id_token": issuer.token(sub)} | fields)


def unlink(player, provider="test", **body):
    return player.post(f"/me/identities/{provider}/unlink", body)


def linked(player):
    return [identity["provider"] for identity in ok(player.get("/me"))["identities"]]


def as_the_first_release_stores_them():
    Identity.objects.update(provider=None, linked_at=None, had_password=None, is_unproven=False)
    fill_in_format_1()


def reset(api, mailbox):
    """Return the text of the mail."""
    mailbox.deliver().clear()
    ok(api.post("/auth/password-reset", {"email": ADDRESS}), 202)
    text = mailbox.deliver()[0].get_content()
    ok(api.post("/auth/password-reset/confirm", {"token": mailbox.token(ADDRESS), "password": NEW}), 204)
    return text


def test_a_link_is_listed_and_told_by_mail(member, issuer, mailbox):
    ok(sign_in(member, issuer))
    (identity,) = ok(member.get("/me"))["identities"]
    assert identity["provider"] == "test" and identity["linked_at"].endswith("Z")
    assert "new way to sign in" in mailbox.take(ADDRESS)["Subject"]
    ok(sign_in(member, issuer))
    assert mailbox.deliver() == []


def test_a_reset_unlinks_what_a_borrowed_phone_linked_and_says_so(api, member, issuer, mailbox):
    ok(sign_in(member, issuer, "owner", password=PASSWORD))
    ok(sign_in(member, issuer, "thief"))
    assert reset(api, mailbox).count("- Test, ") == 1
    assert api.session(sign_in(api, issuer, "owner")).id == member.id != api.session(sign_in(api, issuer, "thief")).id


@pytest.mark.parametrize("kept_by", ["the first release", "giving the password later"])
def test_links_that_a_reset_leaves(api, member, issuer, mailbox, kept_by):
    ok(sign_in(member, issuer))
    if kept_by == "the first release":
        as_the_first_release_stores_them()
    else:
        ok(sign_in(member, issuer, password=PASSWORD))
    assert "unlinks" not in reset(api, mailbox) and linked(api.log_in("ana", NEW)) == ["test"]


def test_a_sign_in_that_overlaps_the_reset_wins_no_token(api, member, issuer, mailbox, monkeypatch):
    ok(sign_in(member, issuer, "thief"))
    mailbox.take(ADDRESS)
    mailer.send_reset(ADDRESS)
    token, real = mailbox.token(ADDRESS), signin.with_openid
    monkeypatch.setattr(signin, "with_openid", lambda *a, **k: (real(*a, **k), passwords.reset(token, NEW))[0])
    refused(sign_in(api, issuer, "thief"), 401, "bad_credentials")


def test_a_wrong_password_links_nothing_and_spends_no_token(member, issuer):
    body = {"provider": "test", "id_token": issuer.token()}
    assert invalid(member.post("/auth/oidc", body | {"password": "wrong"})) == {"password"} and linked(member) == []
    ok(member.post("/auth/oidc", body | {"password": PASSWORD}))


@pytest.mark.parametrize("is_old", [False, True])
def test_the_password_unlinks_what_was_linked_after_it(api, member, issuer, is_old):
    ok(sign_in(member, issuer))
    if is_old:
        as_the_first_release_stores_them()
    assert invalid(unlink(member)) == {"id_token"} and invalid(unlink(member, password="wrong")) == {"password"}
    refused(unlink(member, "other", password=PASSWORD), 404, "not_found")
    ok(unlink(member, password=PASSWORD), 204)
    assert linked(member) == [] and api.session(sign_in(api, issuer)).id != member.id
    refused(unlink(member, password=PASSWORD), 404, "not_found")


@pytest.mark.parametrize("is_old", [False, True])
def test_a_password_that_a_borrower_could_have_set_unlinks_nothing(api, issuer, is_old):
    ana = api.session(sign_in(api, issuer))
    if is_old:
        as_the_first_release_stores_them()
    assert invalid(unlink(ana, password="any")) == {"id_token"}
    ok(ana.patch("/me", {"username": "ana"}))
    ok(ana.post("/me/password", {"password": PASSWORD}), 204)
    assert invalid(unlink(ana, password=PASSWORD)) == {"password"}
    ok(unlink(ana, id_token=issuer.token()), 204)
    assert linked(api.log_in("ana")) == []


def test_only_a_fresh_token_of_that_identity_unlinks_it(member, issuer):
    ok(member.post("/auth/oidc", {"provider": "test", "id_token": (used := issuer.token())}))
    ok(sign_in(member, issuer, "second"))
    for wrong in (used, issuer.token("a stranger"), issuer.token(exp=1), "nonsense"):
        assert invalid(unlink(member, id_token=wrong)) == {"id_token"}
    ok(unlink(member, id_token=issuer.token()), 204)
    assert Identity.objects.get().subject == "second"


def test_the_only_way_in_stays(api, issuer):
    ana, token = api.session(sign_in(api, issuer)), issuer.token()
    refused(unlink(ana, id_token=token), 409, "last_way_in")
    ok(ana.post("/me/password", {"password": PASSWORD}), 204)
    # A password is no way in without a name to give with it.
    refused(unlink(ana, id_token=token), 409, "last_way_in")
    ok(sign_in(ana, issuer, "second"))
    ok(unlink(ana, id_token=token), 204)


def test_an_address_that_is_the_only_way_in_stays(api, issuer, mailbox):
    ana = api.session(sign_in(api, issuer))
    ok(ana.patch("/me", {"email": ADDRESS}))
    ok(api.post("/auth/email/confirm", {"token": mailbox.token(ADDRESS)}), 204)
    ok(ana.post("/me/password", {"password": PASSWORD}), 204)
    ok(unlink(ana, id_token=issuer.token()), 204)
    removal = {"email": "", "password": PASSWORD}
    refused(ana.patch("/me", removal), 409, "last_way_in")
    assert api.log_in(ADDRESS).id == ana.id
    assert ok(ana.patch("/me", removal | {"username": "ana"}))["confirmed_email"] is None


def test_a_player_from_an_issuer_takes_a_username_once(api, issuer, bia):
    ana = api.session(sign_in(api, issuer))
    api.register("taken")
    refused(ana.patch("/me", {"username": "TAKEN", "name": "Not saved"}), 409, "username_taken")
    assert ok(ana.get("/me"))["name"] != "Not saved"
    assert [ok(ana.patch("/me", {"username": "ana"}))["username"] for _ in range(2)] == ["ana", "ana"]
    assert invalid(ana.patch("/me", {"username": "other"})) == invalid(bia.patch("/me", {"username": "bia"}))
    assert invalid(bia.patch("/me", {"username": "bia"})) == {"username"}
