"""The last release, taken from git history."""

import io
import subprocess
import sys
import tarfile

from tests.support.server import PROJECT

RELEASE = "18c097429203a8625b146ba1ea8e5e89b2f0d563"


def check_out(folder):
    archive = subprocess.run(["git", "archive", RELEASE], cwd=PROJECT, capture_output=True, timeout=60)
    assert archive.returncode == 0, f"This needs a clone whose history holds {RELEASE}: {archive.stderr}"
    with tarfile.open(fileobj=io.BytesIO(archive.stdout)) as files:
        files.extractall(folder, filter="data")
    return folder


def install(folder):
    """With the versions that it was tested on. Return its console script, as a `Server` takes it."""
    source, venv = check_out(folder / "source"), folder / "venv"
    subprocess.run([sys.executable, "-m", "venv", venv], check=True, timeout=120)
    command = [venv / "bin/pip", "install", "-q", "-c", source / "constraints.txt", source]
    subprocess.run(command, check=True, timeout=600)
    return [str(venv / "bin/shutthebox")]
