"""Released migrations stay as they are, and later ones only add."""

import ast

import pytest
from django.db import migrations
from django.db.migrations.loader import MigrationLoader
from django.db.models import NOT_PROVIDED

from tests.support import release
from tests.support.server import PROJECT

PACKAGES = ("accounts", "common", "config", "games", "seeds")
BREAKING = (migrations.RemoveField, migrations.RenameField, migrations.DeleteModel, migrations.RenameModel)

pytestmark = pytest.mark.services  # git, and a clone


@pytest.fixture(scope="module")
def released(tmp_path_factory):
    """The code of each released migration, by its path."""
    folder = release.check_out(tmp_path_factory.mktemp("release"))
    files = [file for package in PACKAGES for file in (folder / package).glob("**/migrations/0*.py")]
    return {file.relative_to(folder): file.read_text() for file in files}


def test_released_migrations_are_unchanged_but_for_a_module_that_moved(released):
    assert len(released) > 10
    for path, code in released.items():
        expected = ast.parse(code.replace("common.database", "common.db.database"))
        assert ast.dump(ast.parse((PROJECT / path).read_text())) == ast.dump(expected), path


def changes_to_the_database(operations):
    for step in operations:
        if isinstance(step, migrations.SeparateDatabaseAndState):
            yield from changes_to_the_database(step.database_operations)
        else:
            yield step


def test_later_migrations_leave_the_release_working(released):
    old = {".".join(path.with_suffix("").parts) for path in released}
    ours = [m for m in MigrationLoader(None).disk_migrations.values() if m.__module__.startswith(PACKAGES)]
    assert old <= {migration.__module__ for migration in ours}
    for migration in (migration for migration in ours if migration.__module__ not in old):
        for step in changes_to_the_database(migration.operations):
            assert not isinstance(step, BREAKING), migration
            if isinstance(step, migrations.AddField):
                field = step.field
                assert field.null or field.many_to_many or field.db_default is not NOT_PROVIDED, migration
