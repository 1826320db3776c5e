"""Released migrations stay as they are, and later ones only add."""

import pytest
from django.db import migrations
from django.db.migrations.loader import MigrationLoader
from django.db.models import NOT_PROVIDED

from tests.support import release
from tests.support.server import PROJECT

PACKAGES = ("accounts", "common", "config", "games", "seeds")

pytestmark = pytest.mark.services  # git, and a clone


@pytest.fixture(scope="module")
def released(tmp_path_factory):
    return release.check_out(tmp_path_factory.mktemp("release"))


def test_released_migrations_are_unchanged_and_later_ones_leave_the_release_working(released):
    files = [file.relative_to(released) for file in released.glob("*/migrations/0*.py")]
    assert files and all((released / file).read_bytes() == (PROJECT / file).read_bytes() for file in files)
    old = {(file.parts[0], file.stem) for file in files}
    breaking = (migrations.RemoveField, migrations.RenameField, migrations.DeleteModel, migrations.RenameModel)
    for key, migration in MigrationLoader(None).disk_migrations.items():
        for step in migration.operations if key[0] in PACKAGES and key not in old else ():
            assert not isinstance(step, breaking), key
            if isinstance(step, migrations.AddField):
                assert step.field.null or step.field.many_to_many or step.field.db_default is not NOT_PROVIDED, key
