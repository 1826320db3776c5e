"""PostgreSQL doing a move's read and write, with no server in front of it."""

import re
import subprocess

import psycopg

from games.store.append import APPEND
from tests.support.postgres import program

CLIENTS = 32
_MATCH = "md5(:client_id::text)::uuid"
_EVENT = """'{"type": "dice_rolled", "data": {"seat": 0, "dice": [3, 4], "roll": 1, "nonce": ""}}'::jsonb"""
_NEXT = "(:old::int + 1)"
_CHANGE = f"""(
    SELECT json_build_array(json_build_object(
        'number', 0, 'id', id, 'old_version', :old::int, 'old_updated_at', updated_at, 'version', {_NEXT},
        'updated_at', now(), 'due_at', now() + interval '600 s', 'key', gen_random_uuid(), 'fingerprint', id,
        'events', jsonb_build_array({_EVENT} || jsonb_build_object('seq', {_NEXT})),
        'players', ARRAY[md5('0'), md5('1')]
    )) FROM games_match WHERE id = {_MATCH}
)"""
_MATCHES = f"""
INSERT INTO games_match (id, status, kind, visibility, listed, rated, seats, version, created_at, updated_at)
SELECT md5(n::text)::uuid, 'playing', 'online', 'public', true, false, 2, 0, now(), now()
FROM generate_series(0, {CLIENTS}) AS n ON CONFLICT DO NOTHING
"""


def moves_a_second(url: str, seconds: int = 5) -> float:
    """`url` is a migrated database that no server uses. The write is the store's own statement, for one move."""
    with psycopg.connect(url) as connection:
        connection.execute(_MATCHES)
    script = f"SELECT version AS old FROM games_match WHERE id = {_MATCH} \\gset\n{APPEND % _CHANGE};"
    command = [program("pgbench"), "-n", "-M", "prepared", "-c", str(CLIENTS), "-T", str(seconds), "-f", "-", url]
    report = subprocess.run(command, input=script, stdout=subprocess.PIPE, text=True, check=True).stdout
    return float(re.findall(r"tps = ([\d.]+)", report)[0])
