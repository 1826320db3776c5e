"""Work out every rating from the first match on, with openskill alone."""

from collections import defaultdict
from itertools import groupby

from openskill.models import PlackettLuce

from games import models


def corrections():
    """The rating rows that are stored wrong, as they should be."""
    model, wrong = PlackettLuce(), []
    skills = defaultdict(model.rating)
    rows = models.Rating.objects.order_by("ended_at", "match_id", "player_id").values().iterator()
    for table in ([*group] for _, group in groupby(rows, lambda row: row["match_id"])):
        before = [
            {"mu_before": skills[row["player_id"]].mu, "sigma_before": skills[row["player_id"]].sigma} for row in table
        ]
        teams = model.rate([[skills[row["player_id"]]] for row in table], ranks=[row["place"] for row in table])
        for row, old, (new,) in zip(table, before, teams, strict=True):
            skills[row["player_id"]] = new
            right = old | {"mu": new.mu, "sigma": new.sigma}
            if any(abs(row[name] - value) > 1e-9 for name, value in right.items()):
                wrong.append(row | right)
    return wrong
