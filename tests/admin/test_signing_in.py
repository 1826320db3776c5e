import re
from datetime import timedelta

import pytest
from axes.models import AccessAttempt
from django.core.management import CommandError, call_command
from django.db.models import F
from django_otp.oath import totp
from django_otp.plugins.otp_totp.models import TOTPDevice

from accounts.management.commands import changepassword
from common import limits
from tests.support.client import PASSWORD


def sign_in(client, address="192.0.2.1", **fields):
    return client.post(
        "/admin/login/", {"username": "root", "password": PASSWORD} | fields, REMOTE_ADDR=address
    ).status_code


def test_guessing_locks_that_address_out_for_a_while(client, root):
    guesses = [sign_in(client, username=name, password="guess") for name in ("root", "ROOT", "ｒoot", "Root", "rooT")]
    assert guesses == [200, 200, 200, 200, 429]
    assert (sign_in(client), sign_in(client, "192.0.2.2"), root.get("/admin/").status_code) == (429, 302, 200)
    AccessAttempt.objects.update(attempt_time=F("attempt_time") - timedelta(minutes=16))
    assert sign_in(client) == 302


def test_an_operator_can_require_a_one_time_code(client, root, settings, capsys):
    settings.ADMIN_OTP, settings.OTP_TOTP_THROTTLE_FACTOR = True, 0
    assert (root.get("/admin/").status_code, sign_in(client, code="123456")) == (302, 200)
    call_command("enroll_otp", "ROOT")
    assert "otpauth://totp/" in capsys.readouterr().out
    code = totp(TOTPDevice.objects.get().bin_key)
    assert [sign_in(client), sign_in(client, code=f"{code:06}", password="guess")] == [200, 200]
    assert (sign_in(client, code=f"{code:06}"), client.get("/admin/").status_code) == (302, 200)
    assert sign_in(client, code=f"{code:06}") == 200
    assert client.get("/admin/otp_totp/totpdevice/").status_code == 404


def test_changing_the_password_here_signs_the_accounts_devices_out(api, root):
    phone, new = api.log_in("root"), {"new_password1": "a new pass phrase", "new_password2": "a new pass phrase"}
    assert "is wrong" in root.post("/admin/password_change/", new | {"old_password": "guess"}).text
    assert root.post("/admin/password_change/", new | {"old_password": PASSWORD}).status_code == 302
    assert (phone.get("/me").status_code, root.get("/admin/").status_code) == (401, 200)
    assert api.log_in("root", "a new pass phrase").id == phone.id


def test_a_code_soon_after_wrong_ones_is_told_the_wait_and_counts_as_no_guess(client, root, settings, monkeypatch):
    def answer(**fields):
        return client.post("/admin/login/", {"username": "root", "password": PASSWORD, "code": code} | fields).text

    settings.ADMIN_OTP, settings.RATE_LIMITS, settings.OTP_TOTP_THROTTLE_FACTOR = True, True, 50
    monkeypatch.setattr(limits, "GUESSES_AT_A_LOGIN", limits.GuessLimit("guesses_at_root", 2, 60))
    call_command("enroll_otp", "root")
    code = f"{totp(TOTPDevice.objects.get().bin_key):06}"
    assert "The code is wrong" in answer(code="x")
    for _ in range(6):
        assert re.search(r"was not checked. Try again in (50|[1-4]\d) s", answer())
    TOTPDevice.objects.update(throttling_failure_count=4)
    assert "Try again in 7 min" in answer() and client.get("/admin/").status_code == 302
    assert "Try again" not in answer(password="guess")
    TOTPDevice.objects.update(throttling_failure_timestamp=F("throttling_failure_timestamp") - timedelta(minutes=7))
    assert sign_in(client, code=code) == 302


def test_changepassword_does_what_a_reset_does(api, root, monkeypatch):
    def change(*typed):
        monkeypatch.setattr(changepassword, "getpass", lambda prompt, answers=iter(typed): next(answers))  # noqa: B008
        call_command("changepassword", "ROOT")

    phone = api.log_in("root")
    for typed, why in ((("short", "short"), "too short"), (("a new pass phrase", "another"), "differ")):
        with pytest.raises(CommandError, match=why):
            change(*typed)
    assert phone.get("/me").status_code == 200
    change("a new pass phrase", "a new pass phrase")
    assert (phone.get("/me").status_code, root.get("/admin/").status_code) == (401, 302)
    assert api.log_in("root", "a new pass phrase").id == phone.id
