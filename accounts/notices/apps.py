from django.apps import AppConfig


class NoticesConfig(AppConfig):
    name = "accounts.notices"

    def ready(self) -> None:
        from accounts import signals
        from accounts.notices import friends, inbox, posting, staff  # noqa: F401
        from accounts.notices.push.outlet import Push

        posting.register(inbox.Inbox())
        posting.register(Push())
        signals.friend_asked.connect(friends.tell_of_request)
        signals.friend_accepted.connect(friends.tell_of_acceptance)
