from channels.routing import URLRouter
from django.urls import re_path

from common import ids
from games.contests.live import ContestSocket
from games.live.match_socket import MatchSocket
from games.live.player_socket import PlayerSocket
from games.live.sockets import UnknownSocket

router = URLRouter(
    [
        re_path(rf"^ws/v1/matches/(?P<id>{ids.ANY_CASE})/?\Z", MatchSocket.as_asgi()),
        re_path(r"^ws/v1/me/?\Z", PlayerSocket.as_asgi()),
        re_path(rf"^ws/v1/contests/(?P<id>{ids.ANY_CASE})/?\Z", ContestSocket.as_asgi()),
        re_path(r"", UnknownSocket.as_asgi()),
    ]
)
