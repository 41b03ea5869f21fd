"""Where briefs come from: drawn at random for training, or the committed held-out set."""

import json
import math
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from python_agent.bridge.studio import Studio
from python_agent.bridge.wire import Message
from python_agent.config.schema import Settings
from python_agent.levels.brief import Brief, Target, road_cells
from python_agent.levels.sketch import sketch
from python_agent.pictures import pictures_in, read_picture

HELD_OUT_VERSION = 1
HELD_OUT = Path(__file__).with_name(f"held_out_{HELD_OUT_VERSION}.jsonl")
# The held-out pictures were drafted from negative seeds, which training never draws.
SEEDS = 2**31
# Road length, as a share of the map's cells. A road that never touches itself fills about half at most.
LEAST_ROAD_SHARE, MOST_ROAD_SHARE = 0.16, 0.44
BRANCHED_SHARE = 0.2
# Training asks a little beyond the range that briefs use, so that its ends are not the edge of the data.
DIFFICULTIES = (0.07, 0.83)
# Each rendered target serves this many briefs, which spares drafts, renders and target features.
USES_OF_A_TARGET = 2


class BriefSource:
    def __init__(self, studio: Studio, settings: Settings) -> None:
        self._studio = studio
        self._size = settings.environment.grid_size
        self._side = settings.scoring.size
        self._targets = settings.targets
        folder = settings.targets.folder
        paths = [] if folder is None else pictures_in(Path(folder))
        self.own_targets = [Target(read_picture(path, (self._side, self._side))) for path in paths]

    def layout(self, rng: np.random.Generator, least_share: float = LEAST_ROAD_SHARE) -> Brief:
        """A brief for roads alone."""
        roads = 1 + int(rng.random() < BRANCHED_SHARE)
        least, most = (
            round(share * self._size[0] * self._size[1]) for share in (least_share, MOST_ROAD_SHARE)
        )
        # A branch needs ground that the first road has left free.
        most = most if roads == 1 else most * 3 // 4
        return Brief(self._size, road_length=int(rng.integers(least, most + 1)), roads=roads)

    def draw(self, count: int, rng: np.random.Generator) -> list[Brief]:
        pictured = self._pictured(int(rng.binomial(count, self._targets.picture_share)), rng)
        themes = self._studio.facts["themes"]
        plain = [
            replace(self.layout(rng), theme=str(rng.choice(themes))) for _ in range(count - len(pictured))
        ]
        briefs = [replace(brief, difficulty=rng.uniform(*DIFFICULTIES)) for brief in pictured + plain]
        return [loosened(briefs[index], index < len(pictured), rng) for index in rng.permutation(count)]

    def held_out(self, count: int) -> list[Brief]:
        rows = [json.loads(line) for line in HELD_OUT.read_text().splitlines()[:count]]
        targets = iter(self._rendered([row["picture"] for row in rows if "picture" in row]))
        return [
            Brief(
                (row["size"][0], row["size"][1]),
                row["difficulty"],
                row["road_length"],
                row["theme"],
                row["roads"],
                next(targets).target if "picture" in row else None,
            )
            for row in rows
        ]

    def _pictured(self, count: int, rng: np.random.Generator) -> list[Brief]:
        # Even among a user's own pictures, whose roads are unknown, sketches keep following a line rewarded.
        sketches = int(rng.binomial(count, self._targets.sketch_share))
        levels = [found["level"] for found in self._studio.inspect(self._drafted(sketches, rng))]
        briefs = [
            replace(brief_met_by(level), target=Target(sketch(level, self._side, rng), road_cells(level)))
            for level in levels
        ]
        if self.own_targets:
            chosen = rng.integers(len(self.own_targets), size=count - sketches)
            return briefs + [Brief(self._size, target=self.own_targets[index]) for index in chosen]
        rendered = self._rendered(self._drafted(math.ceil((count - sketches) / USES_OF_A_TARGET), rng))
        return (briefs + rendered * USES_OF_A_TARGET)[:count]

    def _drafted(self, count: int, rng: np.random.Generator) -> list[str]:
        layouts = [self.layout(rng).to_message() for _ in range(count)]
        return [
            draft["program"]
            for draft in self._studio.draft(layouts, rng.integers(SEEDS, size=count).tolist())
        ]

    def _rendered(self, programs: Sequence[str]) -> list[Brief]:
        """For each program, the brief that asks for a level like its picture."""
        frames = self._studio.frames(programs, self._side)
        return [
            replace(
                brief_met_by(found["level"]),
                target=Target(frame, road_cells(found["level"]), found["statements"]),
            )
            for found, frame in zip(self._studio.inspect(programs), frames, strict=True)
        ]


def brief_met_by(level: Message) -> Brief:
    width, height = level["size"]
    return Brief((width, height), None, len(level["roads"][0]), level["theme"], len(level["roads"]))


def loosened(brief: Brief, has_picture: bool, rng: np.random.Generator) -> Brief:
    """The brief with some parts left open, as people leave them."""
    open_length = rng.random() < (0.5 if has_picture else 0.1)
    return replace(
        brief,
        difficulty=None if rng.random() < 0.03 else brief.difficulty,
        road_length=None if open_length else brief.road_length,
        theme=None if rng.random() < 0.5 else brief.theme,
    )
