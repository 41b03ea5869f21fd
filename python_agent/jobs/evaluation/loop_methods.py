"""Authors of the addon's loop side by side: one try for each held-out brief, under today's verdict."""

import math
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from python_agent.engine.bridge.client import GodotClient
from python_agent.engine.bridge.wire import Message
from python_agent.jobs.evaluation.held_out import shares_by_group
from python_agent.jobs.evaluation.unseen_sketches import overlap_by_style, sketched_briefs
from python_agent.learning.tasks.held_out import NEWEST_FOR, brief_of, held_out_briefs, held_out_rows
from python_agent.levels.brief import Brief
from python_agent.levels.figures import figures, known
from python_agent.levels.verdict import Accepted, Judged

SET = NEWEST_FOR[2]
MORE_TRIES = 3


@dataclass(frozen=True)
class Trial:
    levels: list[Judged]
    # For each level. One with a waived condition does not count, since no brief here rules any out.
    is_usable: np.ndarray
    seconds: float

    def figures(self) -> dict[str, Any]:
        designs, good = [level.design or {} for level in self.levels], int(self.is_usable.sum())
        games, share = sum(design["games"] for design in designs), good / len(designs)
        flaws = [name for design in designs for name in (*design["flaws"], *design["waived"])]
        return known(figures(self.levels)) | {
            "verdict": 2,
            "usable_share": share,
            "usable_share_error": math.sqrt(share * (1 - share) / len(designs)),
            "search_waves_per_usable": sum(design["search_waves"] for design in designs) / good
            if good
            else None,
            "usable_per_game": good / games,
            "usable_per_second": good / self.seconds,
            "handed_in": 1.0,
            "distinct": 1
            - sum(level.is_sound and not (level.design or {})["waived"] for level in self.levels)
            / len(designs)
            + share,
            "flaws": {name: flaws.count(name) / len(designs) for name in sorted(set(flaws))},
            "tries": len(designs),
            "games": games,
            "seconds": self.seconds,
        }

    def gain_over(self, other: "Trial") -> dict[str, float]:
        """In usable share. The two had the same briefs, so the error is that of paired differences."""
        differences = self.is_usable.astype(float) - other.is_usable
        return {
            "gain": float(differences.mean()),
            "error": float(differences.std(ddof=1) / math.sqrt(len(differences))),
        }


def rounds_of_briefs(count: int, repeats: int, seed: int, random_rules: bool) -> list[list[Brief]]:
    """The set without its pictures, with other seeds each time. Training draws no rules from below 0."""
    rng, rounds = np.random.default_rng(seed), []
    for _ in range(repeats):
        briefs = [brief_of(row) for row in held_out_rows(SET)[:count]]
        seeds = (-rng.integers(1, 2**31, len(briefs))).tolist()
        more = [{"seed": one} | ({"rules": str(one)} if random_rules else {}) for one in seeds]
        rounds.append(
            [replace(brief, more={**brief.more, **own}) for brief, own in zip(briefs, more, strict=True)]
        )
    return rounds


def trial(godot: GodotClient, author: Message, rounds: Sequence[Sequence[Brief]]) -> Trial:
    """Levels must be distinct within a round."""
    _designed(godot, author, [Brief(difficulty=0.3, designer=2)] * len(godot.simulators.engines), 1)
    started, levels, is_usable = time.perf_counter(), list[Judged](), list[bool]()
    for briefs in rounds:
        accepted, made = Accepted(), _designed(godot, author, briefs, 1)
        is_usable += [
            one.is_sound and not (one.design or {})["waived"] and accepted.admit(one) for one in made
        ]
        levels += made
    return Trial(levels, np.array(is_usable), time.perf_counter() - started)


def held_out_figures(
    godot: GodotClient, author: Message, count: int, tried: Trial, rng: np.random.Generator
) -> dict[str, Any]:
    """The designer's own: by kind of brief, with pictures, on sketches, and after a miss."""
    good = [level for level, counts in zip(tried.levels, tried.is_usable, strict=True) if counts]
    pictured = _designed(godot, author, [one for one in held_out_briefs(godot, SET, count) if one.target], 1)
    drawn, briefs = sketched_briefs(godot, count, rng)
    keys = [
        replace(brief, designer=2).for_the_loop() | {"difficulty": 0.4, "seed": 0, "holds": "roads"}
        for brief in briefs
    ]
    missed = [level.brief for level in tried.levels[:count] if not level.is_sound]
    return {
        "held_out": {
            "version": SET,
            "briefs": len(tried.levels),
            **tried.figures(),
            **shares_by_group(tried.levels, good),
            "pictured_usable_share": figures(pictured)["usable_share"],
            "road_overlap": figures(pictured)["road_overlap"],
        },
        "sketches": overlap_by_style(drawn, godot.lay(author, keys)),
        "after_a_miss": {
            "revising": _mending(
                missed, lambda: _designed(godot, author, missed, 1 + MORE_TRIES), tried, count
            ),
            "starting_again": _mending(missed, lambda: _begun_again(godot, author, missed), None, count),
        },
    }


def _designed(godot: GodotClient, author: Message, briefs: Sequence[Brief], tries: int) -> list[Judged]:
    designs = godot.design(author, [brief.for_the_loop() | {"tries": tries} for brief in briefs])
    return [
        Judged(brief, design["program"], {"level": design["level"]}, design["playtest"], design=design)
        for brief, design in zip(briefs, designs, strict=True)
    ]


def _begun_again(godot: GodotClient, author: Message, briefs: Sequence[Brief]) -> list[Judged]:
    levels: list[Judged] = []
    for _ in range(MORE_TRIES):
        made = _designed(
            godot,
            author,
            [replace(one, more={**one.more, "seed": one.more["seed"] - 1}) for one in briefs],
            1,
        )
        levels, briefs = levels + made, [level.brief for level in made if not level.is_sound]
    return levels


def _mending(
    missed: Sequence[Brief], again: Callable[[], list[Judged]], repeated: Trial | None, count: int
) -> dict[str, float | None]:
    """The loop repeats the first try, of the `repeated` trial, before it goes on. That is not counted."""
    started, levels = time.perf_counter(), again()
    seconds, games = time.perf_counter() - started, sum((level.design or {})["games"] for level in levels)
    first = [] if repeated is None else [level for level in repeated.levels[:count] if not level.is_sound]
    further = games - sum((level.design or {})["games"] for level in first)
    sound = sum(level.is_sound and not (level.design or {})["waived"] for level in levels)
    return {
        "misses": len(missed),
        "mended_share": sound / len(missed) if missed else None,
        "games_for_each": further / sound if sound else None,
        "seconds_for_each": seconds * further / games / sound if sound else None,
    }
