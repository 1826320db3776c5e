"""Generate clients with the commands that the docs give, and run their models."""

import json
import os
import re
import shlex
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

from tests.support.server import PROJECT

HERE = Path(__file__).parent
PAGE = (PROJECT / "docs/generated-clients.md").read_text()
TOOLS = Path(sys.prefix).resolve() / "generators"
GSON = Path("/usr/share/java/gson.jar")
ENV = os.environ | {
    "PATH": f"{TOOLS}/python/bin:{TOOLS}/conda/bin:{os.environ['PATH']}",
    "CONDA_PREFIX": f"{TOOLS}/conda",
    "JAVA_HOME": f"{TOOLS}/conda/lib/jvm",
    # These programs end before Java's slower compiler would pay off.
    "JAVA_TOOL_OPTIONS": "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC",
    "LC_ALL": "C.UTF-8",
    "no_proxy": "127.0.0.1",
}


def run(*command, cwd):
    done = subprocess.run(command, cwd=cwd, env=ENV, capture_output=True, text=True, timeout=600)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout + done.stderr


def generate(language, folder, without=""):
    """From the `openapi.json` in the folder. Return the folder of the client."""
    subprocess.run([HERE / "install", TOOLS], check=True, timeout=600)
    (command,) = re.findall(rf"^openapi-\S+ generate .*(?:-o|--output-path) {language}\b.*", PAGE, re.MULTILINE)
    assert without in command
    printed = run(*shlex.split(command.replace(without, "")), cwd=folder)
    # openapi-python-client leaves out what it cannot understand, and still succeeds.
    assert "Warning(s) encountered" not in printed, printed
    return folder / language


def kotlin(folder):
    assert GSON.exists(), "This needs Gson, from the package libgoogle-gson-java, which is not installed."
    source = generate("kotlin", folder) / "src/main/kotlin/org/openapitools/client"
    files = [source / "models", source / "infrastructure/Serializer.kt", *source.glob("infrastructure/*Adapter.kt")]
    run("kotlinc", "-nowarn", "-cp", GSON, "-include-runtime", "-d", "echo.jar", *files, HERE / "Echo.kt", cwd=folder)
    return ["java", "-cp", f"{folder / 'echo.jar'}:{GSON}", "EchoKt"]


def dart(folder, without=""):
    source = generate("dart", folder, without) / "lib"
    parts = re.findall(
        r"^part '(?:model/\w+|api_helper|optional)\.dart';", (source / "api.dart").read_text(), re.MULTILINE
    )
    (source / "echo.dart").write_text((HERE / "echo.dart").read_text().replace("// PARTS", "\n".join(parts)))
    # As in an app's debug build, where the models check that nothing required is missing.
    return ["dart", "--enable-asserts", source / "echo.dart"]


def dart_with_no_options(folder):
    return dart(folder, without="-p useOptional=true")


def python(folder):
    return ["env", f"PYTHONPATH={generate('python', folder)}", "python", HERE / "echo.py"]


@contextmanager
def running(command):
    """Give a function that takes a model's name and a value, and returns what the model makes of it."""

    def echo(name, value):
        print(name, json.dumps(value, ensure_ascii=False), file=process.stdin, flush=True)
        line = process.stdout.readline()
        assert line, f"The generated {name} failed on {value}"
        return json.loads(line)

    with subprocess.Popen(command, env=ENV, stdin=subprocess.PIPE, stdout=subprocess.PIPE, encoding="utf-8") as process:
        try:
            yield echo
        finally:
            process.kill()
