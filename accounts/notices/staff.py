"""The notices that staff cause."""

from typing import Any

from django.utils.translation import gettext_noop

from accounts.notices import dispatch
from accounts.notices.notice import Notice
from accounts.notices.types import NoticeType, Words, declare
from common import times


def notify_reporter(reporter: str, **signal: Any) -> None:
    """It names nobody, since the report may have been about that very name."""
    dispatch.post([Notice("report_closed", reporter, times.now())])


declare(
    NoticeType("staff_message", Words(gettext_noop("A message from the staff"), "%(detail)s"), position=10),
    NoticeType(
        "report_closed",
        Words(gettext_noop("Thank you for your report"), gettext_noop("The staff have looked into it, and closed it.")),
        position=12,
    ),
)
