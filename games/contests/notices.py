"""The notices about contests."""

from django.utils.translation import gettext_noop

from accounts.notices.types import NoticeType, Words, declare

_ENDED = Words(gettext_noop("%(contest)s has ended"), gettext_noop("See the final standings."))
declare(NoticeType("contest_ended", _ENDED, position=9))
