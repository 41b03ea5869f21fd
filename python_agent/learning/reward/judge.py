"""Has Godot build, play and draw programs, and scores the frames against their briefs' pictures."""

import copy
import threading
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from python_agent.config.schema import Settings
from python_agent.engine.bridge.client import GodotClient
from python_agent.engine.bridge.wire import Message
from python_agent.errors import InputError, SetupError
from python_agent.levels.brief import Brief, resized
from python_agent.levels.reading import confirmed_playtests
from python_agent.levels.verdict import Judged
from python_agent.stopwatch import Stopwatch
from reward_gpu import Scorer, ScoringError, WeightsError

GAMES_FOR_EACH = 6


class Judge:
    def __init__(self, godot: GodotClient, settings: Settings, stopwatch: Stopwatch | None = None) -> None:
        try:
            self.scorer = Scorer(settings.training.device, **settings.scoring.model_dump(exclude={"size"}))
        except WeightsError as error:
            raise SetupError(str(error)) from error
        except ScoringError as error:
            raise InputError(f"scoring: {error}") from error
        self._godot = godot
        self._settings = settings
        self._stopwatch = stopwatch or Stopwatch()
        self._scoring = threading.Lock()

    def quickly(
        self,
        briefs: Sequence[Brief],
        programs: Sequence[str],
        rng: np.random.Generator,
        progress: float = 0.0,
    ) -> list[Judged]:
        """For training: a part of the panel, and proxy frames where the settings choose them."""
        proxy = self._draws_a_proxy(rng, progress)
        seeds = rng.integers(2**31, size=len(programs)).tolist()
        with self._stopwatch.phase("play", len(programs)):
            playtests = self._godot.playtest(programs, seeds, self._settings.environment.panel_games)
        return self.judged(briefs, programs, playtests, proxy)

    def _draws_a_proxy(self, rng: np.random.Generator, progress: float) -> bool:
        render = self._settings.render
        may_be_proxy = render.enable_mock_renderer and progress < render.mock_render_until
        return rng.random() < render.mock_render_probability and may_be_proxy

    def fully(self, briefs: Sequence[Brief], programs: Sequence[str]) -> list[Judged]:
        """For reported figures: the full panel as `towerforge playtest` seeds it, and replays confirmed."""
        return self.judged(briefs, programs, confirmed_playtests(self._godot, programs, [0] * len(programs)))

    def judged(
        self, briefs: Sequence[Brief], programs: Sequence[str], playtests: Sequence[dict], proxy: bool = False
    ) -> list[Judged]:
        """With these playtests, and scored where the brief has a picture."""
        with self._stopwatch.phase("build", len(programs)):
            inspections = self._godot.inspect(programs)
        levels = [Judged(*parts) for parts in zip(briefs, programs, inspections, playtests, strict=True)]
        pictures = {index: brief.target.pixels for index, brief in enumerate(briefs) if brief.target}
        if not pictures:
            return levels
        side = self._settings.scoring.size // (2 if proxy else 1)
        with self._stopwatch.phase("render", len(pictures)):
            frames = self._godot.frames([programs[index] for index in pictures], side, proxy)
        with self._scoring, self._stopwatch.phase("score", len(pictures)):
            scores = self.scorer.score(
                frames, np.stack([resized(pixels, side, side) for pixels in pictures.values()])
            )
        for index, ssim, distance in zip(pictures, scores.ssim, scores.perceptual_distance, strict=True):
            levels[index] = replace(levels[index], ssim=float(ssim), perceptual_distance=float(distance))
        return levels


class WaveJudge(Judge):
    """Its programs are only maps. The addon's loop writes their waves, and confirms and judges the levels."""

    # The designer's network for waves, as an ONNX model in base64.
    waves = ""

    def with_waves(self, waves: str) -> "WaveJudge":
        judge = copy.copy(self)
        judge.waves = waves
        return judge

    def quickly(
        self,
        briefs: Sequence[Brief],
        programs: Sequence[str],
        rng: np.random.Generator,
        progress: float = 0.0,
    ) -> list[Judged]:
        """For training: the writer explores, and fewer games confirm."""
        games = {"confirming_games": GAMES_FOR_EACH * self._settings.environment.panel_games}
        return self._finished(briefs, programs, games, self._draws_a_proxy(rng, progress), True)

    def fully(self, briefs: Sequence[Brief], programs: Sequence[str]) -> list[Judged]:
        return self._finished(briefs, programs, {}, False, False)

    def _finished(
        self, briefs: Sequence[Brief], maps: Sequence[str], keys: Message, proxy: bool, explores: bool
    ) -> list[Judged]:
        orders = [on_a_map(brief, text) | keys for brief, text in zip(briefs, maps, strict=True)]
        with self._stopwatch.phase("play", len(maps)):
            designs = self._godot.design({"waves": self.waves}, orders, explores=explores, records=explores)
        levels = self.judged(briefs, maps, [design.pop("playtest") for design in designs], proxy)
        return [
            replace(
                level,
                program=design["program"],
                inspection=level.inspection | {"level": design.pop("level")},
                design=design,
            )
            for level, design in zip(levels, designs, strict=True)
        ]


def on_a_map(brief: Brief, program: str) -> Message:
    """The brief for one try at waves on a finished map."""
    # The wave that holds the place of the real ones is of the engine's rules, and the brief's may be others.
    return brief.for_the_loop(with_picture=False) | {"map": program.rpartition("wave ")[0], "tries": 1}
