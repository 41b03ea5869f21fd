"""Which levels to ask about next."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from python_agent.jobs.ratings.preferences import PARTS, Row, chance, fit
from python_agent.jobs.ratings.store import Candidate

# Every so many questions show the best and the worst level, which anchor a rater's scale.
EXTREMES_EVERY = 10


def next_levels(pool: Sequence[Candidate], rows: Sequence[Row], rater: str, count: int) -> list[Candidate]:
    """The one level to score or two to compare that would teach most, or none if the rater has done all."""
    features = [level.features for level in pool]
    model = fit(rows, features)
    own = [row for row in rows if row["rater"] == rater.strip() and (row["other"] is None) == (count == 1)]
    done = {(row["level_program"], row["other_program"]) for row in own}
    vectors = model.vectors(features)
    # Until there are ratings, the reward stands in for them.
    rewards = np.array([np.mean([found[part] for part in PARTS if part in found]) for found in features])
    appeal = vectors @ model.weights + 0.01 * rewards
    if count == 1:
        doubt = ((vectors @ model.covariance) * vectors).sum(1)
        worth = {0: appeal, 1: -appeal}.get(len(own) % EXTREMES_EVERY, doubt)
        return [pool[at] for at in np.argsort(-worth, stable=True) if (pool[at].program, None) not in done][
            :1
        ]

    first, second = np.triu_indices(len(pool), 1)
    gaps, lead = vectors[first] - vectors[second], appeal[first] - appeal[second]
    shown = Counter(program for pair in done for program in pair)
    # The most unusual levels would otherwise fill every question.
    wear = np.array([shown[level.program] for level in pool])
    doubt = chance(lead) * chance(-lead) * ((gaps @ model.covariance) * gaps).sum(1)
    worth = doubt / (1 + wear[first] + wear[second]) if len(own) % EXTREMES_EVERY else abs(lead)
    for at in np.argsort(-worth, stable=True):
        one, two = pool[first[at]], pool[second[at]]
        if done.isdisjoint({(one.program, two.program), (two.program, one.program)}):
            return [one, two] if len(own) % 2 else [two, one]
    return []
