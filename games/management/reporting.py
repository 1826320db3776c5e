"""Report on a pass over every match."""

from collections import Counter
from collections.abc import Iterable

from django.core.management.base import BaseCommand, CommandError

from common.db import database
from games.services.integrity import Finding


def report(command: BaseCommand, findings: Iterable[Finding], done: str) -> None:
    """Print each fault, and fail if there was any."""
    database.require_tables()
    matches, faulty = 0, Counter[str]()
    for kind, subject, fault in findings:
        matches += kind == "Match"
        if fault:
            command.stdout.write(f"{kind} {subject}: {fault}")
            faulty[kind] += 1
    if faulty:
        raise CommandError(
            f"{faulty['Match']} of {matches} matches are faulty, and {faulty['Player']} players' totals."
        )
    command.stdout.write(f"{done} {matches} matches.")
