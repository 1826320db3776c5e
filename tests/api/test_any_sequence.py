"""Any mix of commands and timeouts leaves matches that can end, and rows that `rebuild` would not change."""

from django.core.management import call_command
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, precondition, rule, run_state_machine_as_test

from games import models
from tests.support.client import LOCAL, ME, OPEN, mover, next_move
from tests.support.database import dump, empty
from tests.support.jobs import run_due_jobs

BOT = {"kind": "bot", "level": "easy"}
someone, which = st.integers(0, 2), st.integers(0, 3)
COMMANDS = [
    *[(name, {}) for name in ("join", "leave", "start", "resign", "rematch", "roll")],
    ("start", {"fill": "normal"}),
    ("resign", {"seat": 1}),
    ("shut", {"tiles": [7]}),
]


def test_any_sequence_of_commands(api, clock):
    class Club(RuleBasedStateMachine):
        @initialize()
        def arrive(self):
            self.players, self.matches = [api.register(), api.register(), api.guest()], []

        def answered(self, response):
            assert response.status_code < 500, response.text
            if response.is_success and (match := response.json()["match"]["id"]) not in self.matches:
                self.matches.append(match)

        def pick(self, which):
            return api.fetch({"id": self.matches[-1 - which % len(self.matches)]})

        @rule(
            host=someone,
            others=st.lists(st.sampled_from([OPEN, OPEN, LOCAL, BOT]), max_size=3),
            sits=st.booleans(),
            seconds=st.sampled_from([None, 30]),
            wins=st.integers(1, 2),
        )
        def create(self, host, others, sits, seconds, wins):
            body = {"seats": others + [ME] * sits, "clock_seconds": seconds, "rules": {"wins_needed": wins}}
            self.answered(self.players[host].post("/matches", body | {"visibility": "public"}))

        @rule(askers=st.lists(someone, min_size=1, max_size=3), size=st.integers(2, 3))
        def quick_match(self, askers, size):
            for asker in askers:
                self.answered(self.players[asker].post("/quick-match", {"players": size}))

        @precondition(lambda self: self.matches)
        @rule(senders=st.lists(someone, min_size=1, max_size=3), which=which, command=st.sampled_from(COMMANDS))
        def send(self, senders, which, command):
            match = self.pick(which)
            for sender in senders:
                self.answered(self.players[sender].command(match, command[0], **command[1]))

        @precondition(lambda self: self.matches)
        @rule(which=which, moves=st.integers(1, 25))
        def play(self, which, moves):
            match = self.pick(which)
            while match["turn"] and (moves := moves - 1) >= 0:
                name, body = next_move(match)
                match = mover(match, self.players).do(match, name, **body)

        @rule(seconds=st.sampled_from([10, 31, 4000]), outage=st.booleans())
        def wait(self, seconds, outage):
            (clock.skip if outage else clock.run)(seconds)

        def teardown(self):
            for _ in range(40):
                if models.Match.objects.filter(status__in=["waiting", "playing"]).exists():
                    clock.run(31 * 24 * 3600)
            assert set(models.Match.objects.values_list("status", flat=True)) <= {"finished", "cancelled"}
            call_command("verify")
            run_due_jobs()
            before = dump()
            call_command("rebuild")
            assert dump() == before
            empty()

    run_state_machine_as_test(Club, settings=settings(max_examples=20, stateful_step_count=30, phases=["generate"]))
