"""The `shutthebox` console script, and manage.py."""

import os
import sys
from argparse import ArgumentParser
from importlib.metadata import version


def main() -> None:
    if "--version" in sys.argv or sys.argv[1:] == ["version"]:
        return print(version("shutthebox"))
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "config.settings")
    if sys.argv[1:2] == ["serve"]:
        _prepare_to_serve(sys.argv[2:])
    from django.core.management import execute_from_command_line
    from django.db.migrations.exceptions import MigrationSchemaMissing

    from common.db.database import OUTAGES

    try:
        execute_from_command_line(sys.argv)
    except (*OUTAGES, MigrationSchemaMissing) as error:
        sys.exit(f"The database (DATABASE_URL, or SQLite in STB_DATA_DIR) failed: {' '.join(str(error).split())}")


def _prepare_to_serve(arguments: list[str]) -> None:
    """A sandbox changes the settings, which is too late once the command itself runs."""
    from django.core.management.base import handle_default_options

    parser = ArgumentParser("shutthebox serve", add_help=False)
    parser.add_argument("--sandbox", action="store_true")
    parser.add_argument("--settings")
    parser.add_argument("--pythonpath")
    if (options := parser.parse_known_args(arguments)[0]).sandbox:
        from config import sandbox

        handle_default_options(options)
        sandbox.configure()


if __name__ == "__main__":
    main()
