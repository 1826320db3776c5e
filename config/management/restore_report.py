"""What `restore` and `after_restore` have in common: an option, and what they print."""

from argparse import ArgumentParser

from django.core.management.base import BaseCommand, CommandError

from config.after_restore import Report


def add_sign_out(parser: ArgumentParser) -> None:
    parser.add_argument("--sign-out", action="store_true", help="sign out the staff, and every device but guests'")


def tell(command: BaseCommand, report: Report) -> None:
    """Fail if a match has kept its dice."""
    say = command.stdout.write
    if report.taken_at:
        say(f"The backup was taken at {report.taken_at:%Y-%m-%d %H:%M:%S} UTC.")
    elif report.last_used:
        say(f"The backup holds no date of its own. Its last activity was at {report.last_used:%Y-%m-%d %H:%M:%S} UTC.")
    else:
        say("The backup holds no date of its own, and no activity.")
    say("Everything since is undone: later bans, deletions and sign-outs, new passwords and cancelled contests too.")
    say("Ban, erase and cancel again from your own records.")
    say(f"Gave {report.reseeded} unfinished matches new dice, and dropped {report.links} one-time links.")
    if report.signed_out is None:
        say("Devices that were signed out since work again. To stop that, run `shutthebox after_restore --sign-out`.")
    else:
        say(f"Signed out the staff and {report.signed_out} devices. Guests stay signed in: they have no other way in.")
    if report.keys:
        say(f"These service keys work, even if they were revoked since: {report.keys}. `revoke_key NAME` ends one.")
    if report.damaged:
        raise CommandError(
            f"These matches are damaged, and keep their old dice: {', '.join(report.damaged)}. "
            "Run `shutthebox rebuild`, and then `shutthebox after_restore`."
        )
    say("Run `shutthebox verify` to check the matches.")
