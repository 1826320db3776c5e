import pytest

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
