"""Take a running server back in time, as its operator would."""

import tempfile
from pathlib import Path


class Backups:
    """For a server on SQLite."""

    def __init__(self, server):
        self.server = server

    def take(self):
        self.file = self._new_folder() / "backup"
        self._run("backup")

    def restore(self):
        """The last one that was taken. Return what the command says."""
        self.server.kill()
        self.server.env["STB_DATA_DIR"] = str(self._new_folder())
        said = self._run("restore")
        self.server.start()
        return said

    def _new_folder(self):
        return Path(tempfile.mkdtemp(dir=self.server.folder))

    def _run(self, command):
        done = self.server.run(command, self.file)
        assert done.returncode == 0, done.stderr
        return done.stdout
