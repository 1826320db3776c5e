"""A short run of the benchmark's `faults`."""

import pytest

from benchmarks import faults

pytestmark = pytest.mark.services


def test_a_handful_of_random_faults_under_play_lose_nothing(tmp_path):
    counts, violations = faults.trial(tmp_path, count=5, seed=10)
    assert {check: found for check, found in violations.items() if found} == {}
    assert counts["faults"] == 5
    assert all(counts[name] for name in ("moves", "acks on sockets", "retries", "rated matches")), counts
    assert counts["entries read from the feed"] > counts["rated matches"]
