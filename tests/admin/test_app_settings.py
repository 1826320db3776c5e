from datetime import UTC, datetime

import pytest

from accounts.models import AppSettings
from accounts.services import app_settings
from tests.support.client import ok
from tests.support.staff import log_lines

SCREEN = "/admin/accounts/appsettings/1/change/"


@pytest.fixture(autouse=True)
def forgetting():
    app_settings.current.cache_clear()
    yield
    app_settings.current.cache_clear()


def test_one_screen_sets_what_apps_are_told(api, root):
    assert root.get("/admin/accounts/appsettings/").url == SCREEN
    values = {"min_ios": "1.2", "notice_en": "<b>Soon</b>", "support": "https://example.org/help", "terms_version": "2"}
    assert root.post(SCREEN, values | {"reason": "Launch"}, follow=True).redirect_chain[-1][0] == SCREEN
    told = ok(api.get("/app"))
    assert (told["min_versions"], told["notice"]["text"], told["terms_version"]) == ({"ios": "1.2"}, "<b>Soon</b>", "2")
    assert told["links"] == {"support": values["support"]} and values["support"] in api.http.get("/account/delete").text
    later = {"min_ios": "1.3", "support": "", "notice_until_0": "2030-01-31", "notice_until_1": "12:00"}
    root.post(SCREEN, values | later | {"reason": "Again"}, headers={"Accept-Language": "pt-BR"})
    assert root.page("admin/logentry/").count("oldest iOS version: — → “1.2”") == 1
    assert log_lines()[1] == (
        "Change the app settings | oldest iOS version: “1.2” → “1.3” | shown until (UTC): — → 2030-01-31 12:00 UTC"
        " | support: “https://example.org/help” → — | Again"
    )


def test_wrong_values_are_named_and_moderators_are_kept_out(root, moderator):
    root.get("/admin/accounts/appsettings/")
    wrong = {"min_android": "v1", "privacy": "javascript:alert(1)", "reason": ""}
    assert root.post(SCREEN, wrong).context["adminform"].form.errors.keys() == wrong.keys()
    assert moderator.get(SCREEN).status_code == moderator.post(SCREEN, {"reason": "x"}).status_code == 403


def test_two_staff_who_change_different_fields_both_have_their_way(root):
    AppSettings.objects.create(id=1, min_ios="1", support="https://example.org/old", notice_en="Two\r\nlines")
    shown = {"min_ios": "1", "support": "https://example.org/old", "notice_en": "Two\r\nlines"}
    first, second = root.get(SCREEN), root.get(SCREEN)
    root.send(first, **shown | {"min_ios": "2", "support": "", "notice_en": "New"})
    assert root.send(second, **shown, min_android="3").status_code == 302
    stored = AppSettings.objects.get()
    assert (stored.min_ios, stored.support, stored.notice_en, stored.min_android) == ("2", "", "New", "3")
    assert log_lines()[1] == "Change the app settings | oldest Android version: — → “3” | Because"


def test_the_second_to_change_one_field_is_told_and_may_insist(root):
    first, second = (root.get("/admin/accounts/appsettings/", follow=True) for _ in range(2))
    root.send(first, min_ios="2", terms_version="new")
    told = root.send(second, min_ios="3")
    assert told.context["adminform"].form.errors == {
        "min_ios": ["Somebody else has just changed this to “2”. Save again to replace that."]
    }
    assert AppSettings.objects.get().min_ios == "2" and root.send(told, min_ios="3").status_code == 302
    assert AppSettings.objects.values_list("min_ios", "terms_version").get() == ("3", "new")


PAST = {"notice_until_0": "2020-01-31", "notice_until_1": "12:00"}


@pytest.mark.parametrize(
    ("change", "errors"),
    [
        ({"notice_en": "New"}, {"notice_until"}),
        ({"notice_pt": "Novo"}, {"notice_until"}),
        ({"notice_until_0": "2021-01-31"}, {"notice_until"}),
        ({"notice_en": "New", "notice_until_0": "2099-01-31"}, set()),
        ({"notice_en": ""}, set()),
        ({"min_ios": "2"}, set()),
    ],
)
def test_an_announcement_that_nobody_would_see_is_refused_at_its_end(root, change, errors):
    AppSettings.objects.create(id=1, notice_en="Old", notice_until=datetime(2020, 1, 31, 12, tzinfo=UTC))
    answer = root.send(root.get(SCREEN), **PAST | {"notice_en": "Old"} | change)
    assert (set(answer.context["adminform"].form.errors) if answer.status_code == 200 else set()) == errors
