import threading

import pytest
from aiosmtpd.smtp import AuthResult

from accounts.models import MailToken, OutgoingEmail
from accounts.services.mail import mailer, smtp
from tests.support.client import PASSWORD, invalid, ok, refused
from tests.support.database import dump
from tests.support.handler import counting_queries
from tests.support.neighbours import Mailbox
from tests.support.programs import free_port

ADDRESS, NEW = "ana@example.org", "a new pass phrase"


def confirm(api, token):
    return api.post("/auth/email/confirm", {"token": token})


def reset_token(api, mailbox):
    ok(api.post("/auth/password-reset", {"email": " ANA@example.org"}), 202)
    return mailbox.token(ADDRESS)


def reset(api, token, password=NEW):
    return api.post("/auth/password-reset/confirm", {"token": token, "password": password})


def test_only_a_confirmed_address_signs_in_and_gets_resets(api, mailbox):
    ana = api.register("ana", email=ADDRESS)
    token = mailbox.token(ADDRESS)
    refused(api.post("/auth/login", {"login": ADDRESS, "password": PASSWORD}), 401, "bad_credentials")
    ok(api.post("/auth/password-reset", {"email": ADDRESS}), 202)
    assert mailbox.deliver() == [] and token not in str(dump())
    ok(confirm(api, token), 204)
    assert ok(api.log_in(" Ana@Example.ORG ").get("/me")).items() >= {"id": ana.id, "email_confirmed": True}.items()
    assert invalid(confirm(api, token)) == {"token"}


def test_claiming_an_address_keeps_nobody_from_it_until_it_is_confirmed(api, mailbox):
    api.register(email=ADDRESS)
    squatter = mailbox.token(ADDRESS)
    api.register(email=ADDRESS)
    ok(confirm(api, mailbox.token(ADDRESS)), 204)
    refused(confirm(api, squatter), 409, "email_taken")
    refused(
        api.post("/auth/register", {"username": "x", "password": PASSWORD, "email": "ANA@example.org"}),
        409,
        "email_taken",
    )
    refused(api.guest().patch("/me", {"email": ADDRESS}), 409, "email_taken")
    assert ok(api.register("x").get("/me"))["email"] is None


def addresses(player):
    me = ok(player.get("/me"))
    return me["email"], me["email_confirmed"], me["confirmed_email"]


def test_the_confirmed_address_serves_until_the_new_one_is_confirmed(api, member, mailbox):
    ok(member.patch("/me", {"email": "mistyped@example.org", "password": PASSWORD}))
    assert addresses(member) == ("mistyped@example.org", False, ADDRESS)
    warning, mistyped = mailbox.take(ADDRESS), mailbox.token("mistyped@example.org")
    assert "being changed" in warning["Subject"] and "mistyped" not in warning.get_content()
    assert api.log_in(ADDRESS).id == member.id
    resetting = reset_token(api, mailbox)

    ok(member.patch("/me", {"email": "new@example.org", "password": PASSWORD}))
    first = mailbox.token("new@example.org")
    ok(member.patch("/me", {"email": "new@example.org"}))
    assert invalid(confirm(api, mistyped)) == {"token"} and mailbox.token("new@example.org") != first
    ok(confirm(api, first), 204)
    assert addresses(member) == ("new@example.org", True, "new@example.org")
    assert invalid(reset(api, resetting)) == {"token"} and api.log_in("new@example.org").id == member.id
    refused(api.post("/auth/login", {"login": ADDRESS, "password": PASSWORD}), 401, "bad_credentials")


@pytest.mark.parametrize("by_reset", [False, True])
def test_a_change_of_address_can_be_taken_back(api, member, mailbox, by_reset):
    token = reset_token(api, mailbox)
    ok(member.patch("/me", {"email": "new@example.org", "password": PASSWORD}))
    confirming = mailbox.token("new@example.org")
    if by_reset:
        ok(reset(api, token), 204)
        member = api.log_in("ana", NEW)
    else:
        ok(member.patch("/me", {"email": ADDRESS, "password": PASSWORD}))
    assert addresses(member) == (ADDRESS, True, ADDRESS) and invalid(confirm(api, confirming)) == {"token"}
    assert "new@example.org" not in str(dump()["accounts_player"])


def test_a_new_address_that_another_confirms_first_leaves_the_old_one(api, member, mailbox):
    ok(member.patch("/me", {"email": "new@example.org", "password": PASSWORD}))
    late = mailbox.token("new@example.org")
    api.register(email="new@example.org")
    ok(confirm(api, mailbox.token("new@example.org")), 204)
    refused(confirm(api, late), 409, "email_taken")
    assert addresses(member)[2] == ADDRESS


@pytest.mark.parametrize("body", [{"email": None}, {"email": ""}, {"email": "", "name": None}])
def test_removing_the_address_removes_both(api, member, mailbox, body):
    token = reset_token(api, mailbox)
    ok(member.patch("/me", {"email": "new@example.org", "password": PASSWORD}))
    mailbox.take(ADDRESS)
    ok(member.patch("/me", body | {"password": PASSWORD}))
    assert addresses(member) == (None, False, None) and "being changed" in mailbox.take(ADDRESS)["Subject"]
    assert invalid(reset(api, token)) == invalid(confirm(api, mailbox.token("new@example.org"))) == {"token"}


def test_a_generated_clients_nulls_remove_no_address(member):
    assert ok(member.patch("/me", {"name": "Aninha", "email": None, "language": None}))["name"] == "Aninha"
    assert addresses(member) == (ADDRESS, True, ADDRESS)


def test_a_reset_works_once_and_signs_every_device_out(api, member, mailbox):
    earlier, token = reset_token(api, mailbox), reset_token(api, mailbox)
    assert invalid(reset(api, token, "password")) == {"password"}
    ok(reset(api, token), 204)
    refused(member.get("/me"), 401, "unauthenticated")
    assert api.log_in("ana", NEW).id == member.id
    assert invalid(reset(api, token)) == invalid(reset(api, earlier)) == {"token"}


def test_a_token_is_for_one_purpose(api, member, mailbox):
    assert invalid(confirm(api, reset_token(api, mailbox))) == invalid(confirm(api, member.token)) == {"token"}
    api.register(email="bia@example.org")
    assert invalid(reset(api, mailbox.token("bia@example.org"))) == {"token"}


def test_tokens_expire(api, member, mailbox, clock):
    token = reset_token(api, mailbox)
    api.register(email="bia@example.org")
    confirming = mailbox.token("bia@example.org")
    clock.run(3600)
    assert invalid(reset(api, token)) == {"token"}
    clock.run(3 * 24 * 3600)
    assert invalid(confirm(api, confirming)) == {"token"}


def test_changing_the_password_signs_the_other_devices_out_and_ends_resets(api, member, mailbox):
    tablet, token = api.log_in("ana"), reset_token(api, mailbox)
    for wrong in ({}, {"current": "wrong"}):
        assert invalid(member.post("/me/password", {"password": NEW} | wrong)) == {"current"}
    ok(member.post("/me/password", {"current": PASSWORD, "password": NEW}), 204)
    refused(tablet.get("/me"), 401, "unauthenticated")
    assert invalid(reset(api, token)) == {"token"}
    assert api.log_in("ana", NEW).id == ok(member.get("/me"))["id"]


@pytest.mark.parametrize("address", [ADDRESS, "nobody@example.org"])
def test_asking_for_a_reset_does_the_same_work_whoever_it_names(api, member, address):
    with counting_queries() as queries:
        assert ok(api.post("/auth/password-reset", {"email": address}), 202) is None
    assert len(queries) == 1


def test_mail_waits_for_a_dead_server_and_is_given_up_after_five_days(api, mailbox, settings, clock):
    settings.EMAIL_PORT = free_port()
    api.register(email="late@example.org")
    pauses = []
    for seconds in (0, 1, 2, 4 * 24 * 3600, 24 * 3600):
        clock.run(seconds)
        assert mailbox.deliver() == []
        pauses += [round((letter.due_at - clock.time).total_seconds()) for letter in OutgoingEmail.objects.all()]
    assert pauses == [1, 2, 4, 8]
    api.register(email=ADDRESS)
    mailbox.deliver()
    settings.EMAIL_PORT = mailbox.port
    clock.run(1)
    assert mailbox.token(ADDRESS) and not OutgoingEmail.objects.exists()


def test_mail_is_in_the_players_language(api, mailbox):
    body = {"username": "ana", "password": PASSWORD, "email": ADDRESS}
    ok(api.post("/auth/register", body, headers={"Accept-Language": "pt-BR"}), 201)
    assert mailbox.take(ADDRESS)["Subject"] == "Confirme o seu endereço no Feche a Caixa"


def test_a_mail_that_cannot_be_made_holds_up_no_other(api, mailbox):
    api.register(email="bad@example.org")
    OutgoingEmail.objects.update(purpose="unknown")
    api.register(email=ADDRESS)
    assert mailbox.token(ADDRESS) and OutgoingEmail.objects.get().attempts == 1


SENDGRID = "550 The from address does not match a verified Sender Identity. Mail cannot be sent until this is resolved."
SES = f"554 Message rejected: Email address is not verified. These identities failed: noreply@localhost, {ADDRESS}"


@pytest.mark.parametrize(
    ("command", "reply", "is_final"),
    [
        ("RCPT", f"550 5.1.1 <{ADDRESS}>: Recipient address rejected: User unknown", True),
        ("RCPT", "556 5.1.10 Recipient address has null MX", True),
        ("DATA", "550-5.1.1 No such account.\r\n550 5.1.1 Check the address.", True),
        ("DATA", SENDGRID, False),
        ("DATA", SES, False),
        ("RCPT", f"554 5.7.1 <{ADDRESS}>: Relay access denied", False),
        ("RCPT", "550 5.1.8 <noreply@localhost>: Sender address rejected: Domain not found", False),
        ("RCPT", "550 5.1.0 <noreply@localhost>: Sender address rejected: User unknown", False),
        ("RCPT", "450 4.1.1 Try later", False),
        ("RCPT", "530 Authentication required", False),
        ("MAIL", "553 5.1.3 The sender address is not valid", False),
        ("MAIL", "421 Closing", False),
    ],
)
def test_only_a_bad_recipient_is_final(api, mailbox, clock, caplog, command, reply, is_final):
    mailbox.replies = {command: reply}
    api.register(email=ADDRESS)
    assert mailbox.deliver() == []
    (line,) = (record.message for record in caplog.records if record.name == "common.runtime.jobs.deliveries")
    assert f"failed ({reply[:3]} " in line and ("given up" in line) == is_final and ADDRESS not in line
    mailbox.replies = {}
    clock.run(1)
    assert len(mailbox.deliver()) == (0 if is_final else 1) and not OutgoingEmail.objects.exists()


def test_staff_see_why_mail_waits_until_it_is_sent(api, moderator, mailbox, clock):
    mailbox.replies = {"DATA": SES.replace("Message", "<b>Message")}
    api.register(email=ADDRESS), api.register(email=ADDRESS)
    assert "waiting, and will" not in moderator.page("")
    for _ in range(13):
        mailbox.deliver(), clock.run(3600)
    page = moderator.page("")
    assert "2 mails are waiting" in page and "554 &lt;b&gt;Message rejected" in page
    assert "noreply@localhost" in page and ADDRESS not in page
    mailbox.deliver()
    mailbox.replies = {}
    clock.run(600)
    assert len(mailbox.deliver()) == 2 and "waiting, and will" not in moderator.page("")


def test_mail_waits_for_our_own_password_to_be_mended(api, mailbox, settings, clock, caplog):
    def authenticator(server, session, envelope, mechanism, given):
        return AuthResult(success=given.password == b"right", handled=False)

    with Mailbox(authenticator=authenticator, auth_require_tls=False) as guarded:
        settings.EMAIL_PORT, settings.EMAIL_HOST_USER, settings.EMAIL_HOST_PASSWORD = guarded.port, "us", "wrong"
        api.register(email=ADDRESS)
        mailbox.deliver()
        assert "failed (535 " in caplog.text and guarded.mails == []
        settings.EMAIL_HOST_PASSWORD = "right"
        clock.run(1)
        mailbox.deliver()
        assert guarded.token(ADDRESS)


def test_a_mail_server_has_longer_to_accept_a_mail_than_to_greet_us(api, mailbox, settings, monkeypatch):
    settings.EMAIL_TIMEOUT = 0.5
    monkeypatch.setattr(smtp, "CONNECT_SECONDS", 0.5)
    api.register(email=ADDRESS)
    mailbox.stalling = "DATA"
    threading.Timer(1, setattr, [mailbox, "stalling", None]).start()
    assert len(mailbox.deliver()) == 1 and not OutgoingEmail.objects.exists()


@pytest.mark.parametrize("fault", [{"stalling": "QUIT"}, {"replies": {"QUIT": "500 " + "x" * 9000}}])
def test_a_mail_that_was_accepted_is_sent_however_the_goodbye_goes(api, mailbox, monkeypatch, fault):
    monkeypatch.setattr(smtp, "QUIT_SECONDS", 0.2)
    vars(mailbox).update(fault)
    api.register(email=ADDRESS)
    assert len(mailbox.deliver()) == 1 and not OutgoingEmail.objects.exists()


@pytest.mark.parametrize(("seconds", "sent"), [(3590, {ADDRESS, "bia@example.org"}), (3600, {"bia@example.org"})])
def test_a_reset_that_has_waited_for_an_hour_is_not_sent(api, member, mailbox, clock, seconds, sent):
    mailer.send_reset(ADDRESS)
    api.register(email="bia@example.org")
    clock.run(seconds)
    assert {each["To"] for each in mailbox.deliver()} == sent
    assert MailToken.objects.count() == len(sent) and not OutgoingEmail.objects.exists()


def test_a_refused_address_gets_the_same_advice_whether_or_not_it_is_known(api, mailbox):
    api.register(email=ADDRESS)
    known, unknown, by_name = (
        refused(api.post("/auth/login", {"login": login, "password": PASSWORD}), 401, "bad_credentials")["detail"]
        for login in (ADDRESS, "nobody@example.org", "nobody")
    )
    assert known == unknown and "never confirmed" in known and "confirmed" not in by_name
