"""The addon's loop as Python calls it: one brief in, one judged level out."""

import logging
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from python_agent.engine.bridge.client import GodotClient
from python_agent.engine.bridge.playtester import Playtester
from python_agent.engine.bridge.wire import Message
from python_agent.errors import InputError
from python_agent.jobs.generation.authors import Author
from python_agent.learning.envs.dressing import dressed
from python_agent.levels.brief import Brief, Target, overlap, road_cells
from python_agent.levels.verdict import MIN_PICTURE_OVERLAP, Judged

READINGS = 12
# As in the addon's `design.gd`.
LEAST_GAMES = 20
USUAL_THEMES = ("meadow", "desert", "snow")

log = logging.getLogger(__name__)


class Loop:
    def __init__(
        self, godot: GodotClient, author: Author, playtester: Playtester | None, games: int | None
    ) -> None:
        if not godot.facts["towers"] and playtester is None:
            raise InputError("these rules have no towers, so only a --playtester of your own can play them")
        if playtester is None and games is not None and games < LEAST_GAMES:
            raise InputError(f"--games {games}: the panel needs at least {LEAST_GAMES} for a level")
        self.godot, self.author, self._playtester = godot, author, playtester
        self.has_a_limit_of_games = games is not None
        self._keys = {} if games is None else {"games": games}

    def made(self, brief: Brief, keys: Message) -> Judged:
        """The usable level, or else the nearest."""
        items = [{"brief": brief.for_the_loop() | self._keys | keys}]
        design = self.godot.with_playtester(
            {"op": "design", **self.author.request, "items": items}, self._playtester
        )
        playtest = design.pop("playtest")
        return Judged(brief, design["program"], {"level": design.pop("level")}, playtest, design=design)

    def replayed(self, levels: Sequence[Judged]) -> Sequence[Judged]:
        """A usable level counts as winnable only if its stored replay also wins in a fresh process."""
        usable = [level for level in levels if level.is_sound and self._playtester is None]
        outcomes = self.godot.replay(
            [one.program for one in usable], [one.playtest["replay"] for one in usable]
        )
        for level, outcome in zip(usable, outcomes, strict=True):
            if not outcome["won"] and level.design is not None:
                level.design["flaws"]["winnable"] = "its replay does not win"
        return levels

    def seeded(self, brief: Brief, *numbers: int) -> Brief:
        """With a seed, and a theme and skins where it leaves them open."""
        rng = np.random.default_rng(numbers)
        themes = [theme for theme in self.godot.facts["themes"] if theme in USUAL_THEMES] or [None]
        more = {**brief.more, "seed": int(rng.integers(2**39))}
        brief = replace(brief, designer=2, more=more, theme=brief.theme or themes[rng.integers(len(themes))])
        return dressed(self.godot, [brief], rng)[0]

    def with_its_road(self, brief: Brief) -> Target | None:
        """The road that the designer most often reads in a picture stands for it, and the rest are strays."""
        if brief.target is None or brief.target.road is not None:
            return brief.target
        readings = [
            self.seeded(brief, number).for_the_loop() | {"holds": "roads"} for number in range(READINGS)
        ]
        roads = list(map(road_cells, self.godot.lay(self.author.request, readings)))
        return usual_road(brief.target, roads)


def usual_road(target: Target, roads: Sequence[frozenset[tuple[int, int]]]) -> Target:
    likeness = np.array([[overlap(first, second) for second in roads] for first in roads])
    usual = int(likeness.sum(1).argmax())
    if (likeness[usual] >= MIN_PICTURE_OVERLAP).mean() < 0.4:
        log.warning("no one road is clear in the picture, so the levels' roads will vary")
        return target
    return replace(target, road=roads[usual])
