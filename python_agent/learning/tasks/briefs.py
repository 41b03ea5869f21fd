"""Briefs drawn at random, for training and for validation."""

from collections.abc import Sequence
from dataclasses import replace
from enum import Enum, auto

import numpy as np

from python_agent.config.schema import Settings
from python_agent.engine.bridge.client import GodotClient
from python_agent.engine.bridge.wire import Message
from python_agent.learning.tasks.curriculum import Curriculum, drawn_waves, random_scaffold
from python_agent.learning.tasks.own_targets import own_briefs
from python_agent.learning.tasks.sketch import sketch
from python_agent.levels.brief import Brief, Target, road_cells

# The held-out pictures were drafted from negative seeds, which training never draws.
SEEDS = 2**31
# Training asks a little beyond the range that briefs use, so that its ends are not the edge of the data.
DIFFICULTIES = (0.07, 0.83)
# Each layout or target serves this many briefs, which spares drafts, renders and target features.
USES = 2
LOOSE_SHARE = 0.6


class Kind(Enum):
    """What a brief has beside its figures."""

    PLAIN = auto()
    RENDER = auto()
    SKETCH = auto()
    SCAFFOLD = auto()


class BriefSource:
    def __init__(
        self, godot: GodotClient, settings: Settings, one_size: bool = False, version: int = 1
    ) -> None:
        """With `one_size`, even a user's own levels are stretched to `environment.grid_size`."""
        self.version, self._settings = version, settings
        self.curriculum = Curriculum(settings)
        self._godot = godot
        self._side = settings.scoring.size
        self._targets = settings.targets
        self._pack_share = settings.art.pack_share
        self.packs: list[str] = list(godot.facts["packs"])
        self._run = -(-settings.training.batch_size // USES)
        self.own = own_briefs(godot, settings, one_size)

    def layouts(
        self, count: int, rng: np.random.Generator, progress: float, run: int
    ) -> tuple[list[Brief], list[Kind]]:
        """Briefs to draft, and what each draft is for."""
        layouts = self.some_in_packs(self.curriculum.layouts(count, rng, progress, run), rng)
        kinds = self.kinds(count, rng)
        if self.version == 1:
            return layouts, kinds
        maps = [_for_a_map(*pair, rng) for pair in zip(layouts, kinds, strict=True)]
        return [
            self.with_waves(one, rng, kind is Kind.PLAIN) for one, kind in zip(maps, kinds, strict=True)
        ], kinds

    def with_waves(self, brief: Brief, rng: np.random.Generator, any_rules: bool = True) -> Brief:
        """The brief for a designer of version 2, with waves and rules drawn for it."""
        more = {"seed": int(rng.integers(SEEDS)), **brief.more}
        more |= drawn_waves(
            self._settings, rng, any_rules and brief.kept is None and brief.theme not in self.packs
        )
        difficulty = rng.uniform(*DIFFICULTIES) if brief.difficulty is None else brief.difficulty
        return replace(brief, designer=2, difficulty=difficulty, more=more)

    def kinds(self, count: int, rng: np.random.Generator) -> list[Kind]:
        kinds = []
        for scaffold, picture, sketched in rng.random((count, 3)):
            pictured = Kind.SKETCH if sketched < self._targets.sketch_share else Kind.RENDER
            free = pictured if picture < self._targets.picture_share else Kind.PLAIN
            kinds.append(Kind.SCAFFOLD if scaffold < self.curriculum.scaffold_share else free)
        return kinds

    def in_pack(self, layout: Brief, themes: Sequence[str], rng: np.random.Generator) -> Brief:
        """The layout in one of these packs' themes, and in skins drawn evenly."""
        theme = str(rng.choice(themes))
        by_role = self._godot.skins.get(theme, {})
        skins = {role: str(rng.choice(list(names))) for role, names in by_role.items()}
        return replace(layout, theme=theme, skins=skins)

    def some_in_packs(self, layouts: Sequence[Brief], rng: np.random.Generator) -> list[Brief]:
        return [
            self.in_pack(layout, self.packs, rng)
            if self.packs and rng.random() < self._pack_share
            else layout
            for layout in layouts
        ]

    def drafts(self, layouts: Sequence[Brief], rng: np.random.Generator) -> list[Message]:
        seeds = rng.integers(SEEDS, size=len(layouts)).tolist()
        return self._godot.draft([layout.to_message() for layout in layouts], seeds)

    def draw(
        self, count: int, rng: np.random.Generator, progress: float = 1.0, any_rules: bool = True
    ) -> list[Brief]:
        patterns = self._completed(*self.layouts(-(-count // USES), rng, progress, self._run), rng)
        briefs = [
            replace(brief, difficulty=rng.uniform(*DIFFICULTIES)) for brief in patterns for _ in range(USES)
        ]
        briefs = [loosened(brief, brief.target is not None, rng, self.packs) for brief in briefs[:count]]
        if self.version == 1:
            return briefs
        return [self.with_waves(replace(brief, more={}), rng, any_rules) for brief in briefs]

    def _completed(
        self, layouts: Sequence[Brief], kinds: Sequence[Kind], rng: np.random.Generator
    ) -> list[Brief]:
        themes = [theme for theme in self._godot.facts["themes"] if theme not in self.packs]
        briefs = [replace(one, theme=one.theme or str(rng.choice(themes)), skins=None) for one in layouts]
        drafted = []
        for index, kind in enumerate(kinds):
            # Even among a user's own pictures, whose roads are unknown, sketches keep a line worth following.
            if kind is Kind.RENDER and self.own:
                own = self.own[rng.integers(len(self.own))]
                briefs[index] = own if own.pictured_road else replace(own, size=layouts[index].size)
                briefs[index] = replace(briefs[index], theme=own.theme or layouts[index].theme)
            elif kind is not Kind.PLAIN:
                drafted.append(index)
        programs = [draft["program"] for draft in self.drafts([layouts[index] for index in drafted], rng)]
        to_render = [
            text for index, text in zip(drafted, programs, strict=True) if kinds[index] is Kind.RENDER
        ]
        frames = iter(self._godot.frames(to_render, self._side))
        for index, program, found in zip(drafted, programs, self._godot.inspect(programs), strict=True):
            level = found["level"]
            met = brief_met_by(level)
            if kinds[index] is Kind.SCAFFOLD:
                briefs[index] = replace(met, kept=random_scaffold(program, level, rng))
            elif kinds[index] is Kind.SKETCH:
                briefs[index] = replace(met, target=Target(sketch(level, rng), road_cells(level)))
            else:
                briefs[index] = replace(
                    met, target=Target(next(frames), road_cells(level), found["statements"])
                )
        return briefs


def _for_a_map(layout: Brief, kind: Kind, rng: np.random.Generator) -> Brief:
    """Left open, a road gets a length that lays the map out well. People's pictures keep to no such thing."""
    is_loose = kind is not Kind.PLAIN and rng.random() < LOOSE_SHARE
    more = {"seed": int(rng.integers(SEEDS)), "loose": is_loose}
    return replace(layout, road_length=layout.road_length if is_loose else None, designer=2, more=more)


def brief_met_by(level: Message) -> Brief:
    width, height = level["size"]
    return Brief((width, height), None, len(level["roads"][0]), level["theme"], len(level["roads"]))


def loosened(brief: Brief, has_picture: bool, rng: np.random.Generator, packs: Sequence[str] = ()) -> Brief:
    """The brief with some parts left open, as people leave them. The theme of a pack must be asked for."""
    open_length = rng.random() < (0.5 if has_picture else 0.1)
    return replace(
        brief,
        difficulty=None if rng.random() < 0.03 else brief.difficulty,
        road_length=None if open_length else brief.road_length,
        theme=None if rng.random() < 0.5 and brief.theme not in packs else brief.theme,
    )
