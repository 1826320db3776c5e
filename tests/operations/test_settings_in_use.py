"""URLs in other tools' spellings, against the real services that they name."""

import ssl
import subprocess

import psycopg
import pytest
from aiosmtpd.controller import Controller
from aiosmtpd.smtp import AuthResult
from redis import Redis

from tests.support.client import play_out
from tests.support.neighbours import Mailbox
from tests.support.postgres import Postgres
from tests.support.programs import eventually, find, free_port, is_listening
from tests.support.server import Server

pytestmark = pytest.mark.services


@pytest.fixture
def certificate(tmp_path):
    """One file, with the key."""
    request = "req -x509 -newkey rsa:2048 -nodes -subj /CN=localhost -addext subjectAltName=IP:127.0.0.1 -keyout -"
    made = subprocess.run([find("openssl"), *request.split()], check=True, capture_output=True, timeout=60)
    (path := tmp_path / "tls.pem").write_bytes(made.stdout)
    return str(path)


@pytest.mark.filterwarnings("ignore:Session.login_data is deprecated")
@pytest.mark.parametrize(("option", "kind"), [("tls=True", "tls_context"), ("ssl=True", "ssl_context")])
def test_a_mail_password_travels_under_tls(tmp_path, certificate, option, kind):
    (context := ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)).load_cert_chain(certificate)
    mailbox, logins = Mailbox(), []

    def note(server, session, envelope, mechanism, login):
        logins.append((login.password, bool(server.transport.get_extra_info("ssl_object"))))
        return AuthResult(success=True)

    # It would take the password in the clear too.
    smtp = Controller(mailbox, "127.0.0.1", mailbox.port, authenticator=note, auth_require_tls=False, **{kind: context})
    smtp.start()
    url = f"smtp://dice:p%40ss@127.0.0.1:{mailbox.port}/?{option}"
    try:
        with Server(tmp_path, EMAIL_URL=url, SSL_CERT_FILE=certificate) as server:
            server.start().api.register(email="ana@example.org")
            assert mailbox.token("ana@example.org")
    finally:
        smtp.stop()
    assert set(logins) == {(b"p@ss", True)}


@pytest.mark.parametrize("options", ["ssl=true&ssl_ca_certs={}", "ssl=true&ssl_cert_reqs=none&protocol=3"])
def test_both_clients_reach_a_redis_that_speaks_only_tls(tmp_path, certificate, options):
    port = free_port()
    command = [find("redis-server"), "--bind", "127.0.0.1", "--port", "0", "--tls-port", str(port), "--save", ""]
    command += ["--tls-cert-file", certificate, "--tls-key-file", certificate, "--tls-auth-clients", "no"]
    url = f"redis://:p%23ss@127.0.0.1:{port}/2?{options.format(certificate)}"
    with (
        subprocess.Popen([*command, "--requirepass", "p#ss"], stdout=subprocess.DEVNULL) as process,
        Server(tmp_path, REDIS_URL=url, STB_RATE_LIMITS="on") as server,
        Redis("127.0.0.1", port, 2, "p#ss", socket_timeout=30, ssl=True, ssl_ca_certs=certificate) as redis,
    ):
        try:
            eventually(lambda: is_listening(port))
            server.start()
            eventually(redis.pubsub_channels)
            # A count that Redis is slow to take is kept in the process, and Redis is tried again later.
            eventually(lambda: server.api.post("/auth/guest", {}).status_code != 500 and redis.keys())
        finally:
            process.kill()
    assert "Traceback" not in server.log


def test_several_hosts_and_prismas_options_reach_a_schema_in_postgresql(tmp_path):
    with Postgres("fsync=off") as postgres, psycopg.connect(postgres.url, autocommit=True) as connection:
        hosts = f"127.0.0.1:{free_port()},127.0.0.1:{postgres.port}"
        url = f"postgresql+psycopg://postgres@{hosts}/postgres?schema=dice&pgbouncer=true&ssl=false&connect_timeout=9"
        with Server(tmp_path, DATABASE_URL=url) as server:
            done = server.run("serve", "--port=0")
            assert done.returncode == 1 and ["DATABASE_URL" in line for line in done.stderr.splitlines()] == [True]
            connection.execute("CREATE SCHEMA dice")
            ana = server.start().api.guest()
            version = play_out(ana.create(), ana)["version"]
        assert connection.execute("SELECT count(*) FROM dice.games_event").fetchone() == (version,)
