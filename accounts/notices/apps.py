from django.apps import AppConfig


class NoticesConfig(AppConfig):
    name = "accounts.notices"

    def ready(self) -> None:
        from accounts import signals
        from accounts.notices import dispatch, friends, inbox, staff
        from accounts.notices.push.delivering import PushChannel

        dispatch.register(inbox.InboxChannel())
        dispatch.register(PushChannel())
        signals.friend_asked.connect(friends.notify_of_request)
        signals.friend_accepted.connect(friends.notify_of_acceptance)
        signals.friend_request_ended.connect(friends.resolve_request)
        signals.blocked.connect(inbox.drop_from_blocked)
        signals.report_closed.connect(staff.notify_reporter)
        signals.renamed.connect(staff.notify_of_rename)
        signals.recovered.connect(staff.notify_of_recovery)
