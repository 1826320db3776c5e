"""The notices that staff cause."""

from django.utils.translation import gettext_noop

from accounts.notices.types import NoticeType, Words, declare

declare(NoticeType("staff_message", Words(gettext_noop("A message from the staff"), "%(detail)s"), position=10))
