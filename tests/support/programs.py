"""Find, start and wait for the programs that tests use."""

import glob
import os
import shutil
import socket
import subprocess
import time

# The seconds that a test waits for anything that has no deadline of its own.
PATIENCE = 60


def find(name, *folders):
    extra = [found for pattern in (*folders, "/usr/sbin") for found in sorted(glob.glob(pattern), reverse=True)]
    if path := shutil.which(name, path=os.pathsep.join([*extra, os.environ["PATH"]])):
        return path
    raise RuntimeError(f"This needs the program `{name}`, which is not installed.")


def free_port():
    """A port below the range that outgoing connections use, so that it stays free while its server restarts."""
    while True:
        port = 10000 + int.from_bytes(os.urandom(2)) % 20000
        with socket.socket() as probe:
            try:
                probe.bind(("127.0.0.1", port))
            except OSError:
                continue
        return port


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def eventually(check, seconds=30):
    """Return the first true result of `check`."""
    give_up = time.monotonic() + seconds
    while not (result := check()):
        assert time.monotonic() < give_up, f"Still false after {seconds} s: {check}"
        time.sleep(0.05)
    return result


def until(check, seconds=2 * PATIENCE):
    """A `while not` loop with a deadline."""
    give_up = time.monotonic() + seconds
    while not check():
        assert time.monotonic() < give_up, f"Still false after {seconds} s: {check}"
        yield


def children(pid):
    listing = subprocess.run(
        ["ps", "-A", "-o", "pid=,ppid="], capture_output=True, text=True, check=True, timeout=PATIENCE
    ).stdout
    return {int(child) for child, parent in map(str.split, listing.splitlines()) if int(parent) == pid}
