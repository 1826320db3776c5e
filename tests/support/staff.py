"""A staff member who is signed in to the admin, in this process."""

import html
import re

from django.contrib.admin.models import LogEntry
from django.contrib.messages import get_messages
from django.test import Client
from django.utils import translation

from common.admin import staff_log


@translation.override("en")
def log_lines():
    """Each entry's action, changes and reason, oldest first."""
    return [
        " | ".join(filter(None, [action, *changes, reason]))
        for action, changes, reason in map(staff_log.read, LogEntry.objects.order_by("id"))
    ]


def hidden_fields(page):
    fields = {"confirmed": ["1"]}
    for name, value in re.findall(r'<input type="hidden" name="([\w-]+)" value="([^"]*)"', page):
        fields.setdefault(name, []).append(html.unescape(value))
    return fields


def said(response):
    return " ".join(map(str, get_messages(response.wsgi_request)))


class Staff(Client):
    def __init__(self, player):
        super().__init__(headers={"Host": "localhost"})
        self.player = player
        self.force_login(player, "django.contrib.auth.backends.ModelBackend")

    def page(self, path, **params):
        response = self.get(f"/admin/{path}", params)
        assert response.status_code == 200
        return response.text

    def found(self, path, **params):
        return {str(row.pk) for row in self.get(f"/admin/{path}/", params).context["cl"].result_list}

    def ask(self, path, action, *keys, **fields):
        return self.post(f"/admin/{path}/", {"action": action, "_selected_action": keys} | fields)

    def send(self, page, **fields):
        """Post a page's form as a browser would, with these answers, and return the response."""
        self.cookies.pop("messages", None)
        return self.post(page.request["PATH_INFO"], hidden_fields(page.text) | {"reason": "Because"} | fields)

    def act(self, path, action, *keys, **fields):
        """Confirm an action, and return what the admin says."""
        self.cookies.pop("messages", None)
        response = self.ask(path, action, *keys, **{"confirmed": "1", "reason": "Because"} | fields)
        return said(response)
