from typing import Any

from django.conf import settings
from django.contrib import admin
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.template.response import TemplateResponse
from django.urls import URLPattern, path
from django.utils.translation import gettext

from common.admin.base import StaffAdmin
from games.activity import charts, figures
from games.activity.models import RETURN_DAYS, Day


@admin.register(Day)
class DayAdmin(StaffAdmin):
    """One screen of charts, in place of a list."""

    def get_urls(self) -> list[URLPattern]:
        return [path("", self.admin_site.admin_view(self.changelist_view), name="activity_day_changelist")]

    def changelist_view(self, request: HttpRequest, extra_context: dict[str, Any] | None = None) -> HttpResponse:
        if not self.has_view_permission(request):
            raise PermissionDenied
        daily, weeks, is_behind = figures.read()
        context = {
            "title": gettext("Who comes back"),
            "zone": settings.DAILY_ZONE.key,
            "is_behind": is_behind,
            "is_empty": not any(day.active or day.joined for day in daily),
            "has_estimates": any(day.is_estimate for day in daily),
            "daily": daily,
            "weeks": weeks,
            "daily_chart": charts.of_days(daily),
            "return_charts": charts.of_returns(weeks, RETURN_DAYS),
        }
        return TemplateResponse(request, "admin/activity/screen.html", self.admin_site.each_context(request) | context)
