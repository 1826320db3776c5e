"""The staff's screens that need no matches. The players' screen is in `games.admin`."""

from django.contrib import admin
from django.contrib.auth import admin as auth
from django_otp.plugins.otp_totp import admin as totp

from accounts.admin import app, log, reports, words

__all__ = ["app", "log", "reports", "words"]

# Its screen would show one staff member's secret to another. `enrolling` takes its place.
admin.site.unregister(totp.TOTPDevice)
# Staff are appointed on their own screens, where a reason is asked for.
admin.site.unregister(auth.Group)  # type: ignore[attr-defined]
