"""Start and stop a systemd unit's process as its file says, where there is no systemd."""

import os
import re
import shlex
import signal
import subprocess
from contextlib import suppress
from pathlib import Path

from tests.support.programs import PATIENCE


class Unit:
    """It applies none of the unit's restrictions, and does not change user. `extra` is added to the environment."""

    def __init__(self, file, **extra):
        self.file, self.extra, self.process = Path(file), extra, None
        self.log_path = self.file.with_suffix(".log")

    def values(self, name):
        return re.findall(rf"^{name}=(.*)", self.file.read_text(), re.MULTILINE)

    def value(self, name):
        [value] = self.values(name)
        return value

    def start(self):
        lines = [*self.values("Environment"), Path(self.value("EnvironmentFile")).read_text()]
        env = self.extra | dict(pair.split("=", 1) for line in lines for pair in shlex.split(line, comments=True))
        command = [re.sub(r"\$\{(\w+)}", lambda name: env[name[1]], word) for word in self.value("ExecStart").split()]
        folder = Path(self.value("WorkingDirectory"))
        assert folder.match(f"var/lib/{self.value('StateDirectory')}") and folder == Path(env["STB_DATA_DIR"])
        folder.mkdir(int(self.value("StateDirectoryMode"), 8), exist_ok=True)
        with self.log_path.open("a") as log:
            self.process = subprocess.Popen(
                command,
                env=env,
                cwd=folder,
                umask=int(self.value("UMask"), 8),
                stdout=log,
                stderr=log,
                start_new_session=True,
            )

    def stop(self):
        """Signal the main process alone, and require a clean exit in time."""
        assert self.value("KillMode") == "mixed"
        self.process.send_signal(signal.Signals[self.value("KillSignal")])
        assert self.process.wait(int(self.value("TimeoutStopSec"))) == 0, self.log_path.read_text()
        self.process = None

    def restart(self):
        self.stop()
        self.start()

    def kill(self):
        if self.process:
            with suppress(ProcessLookupError):
                os.killpg(self.process.pid, signal.SIGKILL)
            self.process.wait(PATIENCE)
