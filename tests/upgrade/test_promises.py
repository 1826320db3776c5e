"""What was released stays: its Python names and arguments, and its migrations."""

import ast
import importlib
import inspect

import pytest
from django.db import migrations
from django.db.migrations.loader import MigrationLoader
from django.db.models import NOT_PROVIDED

from tests.support import release
from tests.support.server import PROJECT

PACKAGES = ("accounts", "common", "config", "games", "seeds")
# These install Twisted's reactor, or start the application.
ONLY_IN_A_SERVER = ("config.asgi", "config.server")

pytestmark = pytest.mark.services  # git, and a clone


@pytest.fixture(scope="module")
def released(tmp_path_factory):
    return release.check_out(tmp_path_factory.mktemp("release"))


def definitions(body):
    for node in body:
        targets = getattr(node, "targets", [getattr(node, "target", None)] if getattr(node, "value", None) else [])
        names = [name.id for target in targets if target for name in ast.walk(target) if isinstance(name, ast.Name)]
        if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
            names = [node.name]
        yield from ((name, node) for name in names if name == "__init__" or not name.startswith("_"))


def losses(path, body, now):
    for name, node in definitions(body):
        if name not in dir(now):
            # These are declared in a class, and then taken off it.
            fields = (getattr(now, kept, {}) for kept in ("_declared_fields", "base_fields", "__dataclass_fields__"))
            if name != "Meta" and not any(name in declared for declared in fields):
                yield f"{path}.{name}"
        elif isinstance(node, ast.ClassDef) and name != "Meta":
            yield from losses(f"{path}.{name}", node.body, getattr(now, name))
        elif hasattr(node, "args") and not takes_the_same(getattr(now, name), node.args):
            yield f"{path}.{name}'s arguments"


def takes_the_same(function, arguments):
    if not inspect.isfunction(function):  # A property, or a class's own method.
        return True
    signature, names = (
        inspect.signature(function),
        [argument.arg for argument in arguments.posonlyargs + arguments.args],
    )
    try:
        signature.bind(
            *names[: len(names) - len(arguments.defaults)],
            **{
                keyword.arg: None
                for keyword, default in zip(arguments.kwonlyargs, arguments.kw_defaults, strict=True)
                if not default
            },
        )
    except TypeError:
        return False
    keywords = {argument.arg for argument in arguments.kwonlyargs}
    return [*signature.parameters][: len(names)] == names and keywords <= signature.parameters.keys()


def test_every_public_name_is_still_where_it_was_and_takes_its_arguments(released):
    lost = []
    for file in (file for package in PACKAGES for file in released.glob(f"{package}/**/*.py")):
        module = ".".join(file.relative_to(released).with_suffix("").parts).removesuffix(".__init__")
        if "migrations" not in file.parts and not module.startswith(ONLY_IN_A_SERVER):
            lost += losses(module, ast.parse(file.read_text()).body, importlib.import_module(module))
    assert lost == []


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
