from django.http import HttpRequest, HttpResponsePermanentRedirect
from django.urls import re_path

from common import ids
from games.web import catalogue, installing, previews
from games.web.account import DataPage

# The client is one page, which picks its screen from the path and gets everything else from the public API.
client = previews.page()


def in_lower_case(request: HttpRequest) -> HttpResponsePermanentRedirect:
    return HttpResponsePermanentRedirect(request.path.lower() + request.get_full_path().removeprefix(request.path))


urlpatterns = [
    re_path(r"^(?:account|friends|history|inbox|leaderboards|new|practice|)/?\Z", client, name="client"),
    re_path(rf"^matches/(?P<id>{ids.PATTERN})/?\Z", previews.page(previews.of_match)),
    re_path(rf"^players/(?P<id>{ids.PATTERN})/?\Z", previews.page(previews.of_player)),
    re_path(r"^invites/(?P<code>[^/]+)/?\Z", previews.page(previews.of_invite)),
    re_path(r"^friends/(?P<code>[^/]+)/?\Z", previews.page(previews.of_friend_code)),
    re_path(rf"^(?:matches|players|contests)/{ids.ANY_CASE}/?\Z", in_lower_case),
    re_path(r"^account/recover/?\Z", client, name="recover"),
    re_path(r"^account/delete/?\Z", DataPage.as_view(), name="data"),
    re_path(r"^manifest\.webmanifest\Z", installing.manifest, name="manifest"),
    re_path(r"^worker\.js\Z", installing.worker, name="worker"),
    re_path(r"^messages/(?P<language>[\w-]+)\.js\Z", catalogue.script, name="messages"),
    re_path(r"^offline\Z", installing.offline, name="offline"),
]
