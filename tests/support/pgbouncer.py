"""PgBouncer in transaction mode, in front of a PostgreSQL of our own."""

import subprocess

from tests.support.programs import PATIENCE, eventually, find, free_port, is_listening


class PgBouncer:
    def __init__(self, postgres, pool_size=4):
        self.postgres, self.pool_size, self.port = postgres, pool_size, free_port()
        self.url = f"postgres://postgres@127.0.0.1:{self.port}/postgres"

    def __enter__(self):
        (self.postgres.folder / "pgbouncer.ini").write_text(
            f"[databases]\n* = host=127.0.0.1 port={self.postgres.port} user=postgres\n"
            f"[pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = {self.port}\nunix_socket_dir =\nauth_type = any\n"
            f"pool_mode = transaction\ndefault_pool_size = {self.pool_size}\nmax_client_conn = 200\n"
            # So that a client seldom gets the same session twice.
            "server_round_robin = 1\n"
        )
        command = [find("pgbouncer"), "--quiet", "pgbouncer.ini"]
        self.process = subprocess.Popen(command, cwd=self.postgres.folder, user=self.postgres.user)
        eventually(lambda: is_listening(self.port))
        return self

    def __exit__(self, *error):
        self.process.kill()
        self.process.wait(PATIENCE)
