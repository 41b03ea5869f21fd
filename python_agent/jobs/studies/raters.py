"""Scripted raters, who answer what the rating page would ask.

`python -m python_agent.jobs.studies.raters DIR`
"""

import sys
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any, get_args

import numpy as np

from python_agent.config.schema import Trait
from python_agent.engine.bridge.client import GodotClient
from python_agent.jobs.ratings.choosing import next_levels
from python_agent.jobs.ratings.evidence import weigh
from python_agent.jobs.ratings.level_set import LevelSet
from python_agent.jobs.ratings.preferences import NAMES, Row
from python_agent.jobs.ratings.store import Candidate, Features
from python_agent.jobs.ratings.teaching import LEAST_ODDS

ANSWERS, TRIALS, SHOWN = 40, 200, 32
Rater = Callable[[Sequence[Features]], dict[str, Any]]


def at_random(rng: np.random.Generator, levels: Sequence[Features]) -> dict[str, Any]:
    return {"better": rng.choice(["level", "other"])} if len(levels) == 2 else {"score": rng.integers(1, 6)}


def liking(trait: str, sign: int, levels: Sequence[Features]) -> dict[str, Any]:
    return {
        "better": ("neither", "level", "other")[int(np.sign(sign * (levels[0][trait] - levels[1][trait])))]
    }


def session(pool: Sequence[Candidate], rater: Rater, rng: np.random.Generator, at_once: int = 2) -> list[Row]:
    """Its ratings of some levels of the pool."""
    own, rows = (
        [pool[at] for at in rng.permutation(len(pool))[: ANSWERS if at_once == 1 else SHOWN]],
        list[Row](),
    )
    while len(rows) < ANSWERS and (asked := next_levels(own, rows, "scripted", at_once)):
        row = {"rater": "scripted", "score": None, "better": None, **rater([one.features for one in asked])}
        for column, one in zip(("level", "other"), [*asked, None], strict=False):
            row |= {column: one and one.name, f"{column}_program": one and one.program}
            row[f"{column}_features"] = one and one.features
        rows.append(row)
    return rows


def main(folder: Path) -> None:
    rng = np.random.default_rng(0)
    with GodotClient() as godot:
        pool = LevelSet(folder, godot).candidates()

    def found(rater: Rater, at_once: int = 2) -> str | None:
        evidence = weigh(session(pool, rater, rng, at_once))
        return NAMES[evidence.chances.argmax()] if evidence.log_odds >= np.log(LEAST_ODDS) else None

    def erring(rater: Rater, levels: Sequence[Features]) -> dict[str, Any]:
        return at_random(rng, levels) if rng.random() < 0.2 else rater(levels)

    for words, at_once in ("comparisons", 2), ("scores", 1):
        passed = sum(found(partial(at_random, rng), at_once) is not None for _ in range(TRIALS))
        print(f"{words} at random: {passed} of {TRIALS} pass")
    varied = [name for name in get_args(Trait) if len({one.features[name] for one in pool}) > 2]
    tastes = [(varied[at % len(varied)], int(rng.choice([-1, 1]))) for at in range(TRIALS // 2)]
    clear = sum(found(partial(liking, *taste)) == taste[0] for taste in tastes)
    noisy = sum(found(partial(erring, partial(liking, *taste))) == taste[0] for taste in tastes)
    print(f"a taste for one of {', '.join(varied)}: on top in {clear} of {len(tastes)}")
    print(f"the same with a fifth of the answers at random: {noisy}")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
