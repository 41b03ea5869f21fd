"""Examples to imitate: any draft, once played and drawn, is a true answer to the brief that it met."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from python_agent.bridge.studio import Studio
from python_agent.bridge.wire import Message
from python_agent.config.schema import Settings
from python_agent.levels.brief import CELL_PIXELS, Brief, Target
from python_agent.levels.briefs import SEEDS, BriefSource, brief_met_by, loosened
from python_agent.levels.sketch import sketch
from python_agent.policies.episode import Episode
from python_agent.policies.writing import NO_ACTION, context_of
from python_agent.stopwatch import Stopwatch
from python_agent.training.batches import shuffled
from python_agent.training.job import Job
from python_agent.training.learner import Learner

WARM_UP_SHARE = 0.03


@dataclass(frozen=True)
class Example:
    episode: Episode
    brief: Brief
    # The level, if the brief's picture is a sketch of it.
    sketched: Message | None

    def redrawn(self, rng: np.random.Generator) -> Episode:
        """The episode with a new sketch: a designer that saw each one again would learn it by heart."""
        if self.sketched is None:
            return self.episode
        target = Target(sketch(self.sketched, max(self.brief.size) * CELL_PIXELS, rng))
        return replace(self.episode, context=context_of(replace(self.brief, target=target)))


def draft_examples(
    studio: Studio,
    source: BriefSource,
    settings: Settings,
    count: int,
    rng: np.random.Generator,
    stopwatch: Stopwatch,
    measured: Sequence[float] = (),
) -> tuple[list[Example], list[float]]:
    """Examples and their difficulties. Given those as `measured`, the same ones are made without playing."""
    with stopwatch.phase("draft", count):
        layouts = [source.layout(rng).to_message() for _ in range(count)]
        drafts = studio.draft(layouts, rng.integers(SEEDS, size=count).tolist())
    programs = [draft["program"] for draft in drafts]
    seeds = rng.integers(SEEDS, size=count).tolist()
    if not measured:
        with stopwatch.phase("play", count):
            playtests = studio.playtest(programs, seeds, settings.environment.panel_games)
        measured = [playtest["difficulty"] for playtest in playtests]
    with stopwatch.phase("build", count):
        levels = [found["level"] for found in studio.inspect(programs)]

    pictured = rng.random(count) < settings.targets.picture_share
    sketched = pictured & (rng.random(count) < settings.targets.sketch_share)
    rendered = np.flatnonzero(pictured & ~sketched).tolist()
    with stopwatch.phase("render", len(rendered)):
        frames = studio.frames([programs[index] for index in rendered], settings.scoring.size)
    targets = dict(zip(rendered, map(Target, frames), strict=True))

    briefs = [
        loosened(
            replace(brief_met_by(level), difficulty=difficulty, target=targets.get(index)),
            pictured[index],
            rng,
        )
        for index, (level, difficulty) in enumerate(zip(levels, measured, strict=True))
    ]
    with stopwatch.phase("trace", count):
        episodes = _episodes(studio, briefs, [draft["actions"] for draft in drafts])
    to_sketch = [level if is_sketched else None for level, is_sketched in zip(levels, sketched, strict=True)]
    return list(map(Example, episodes, briefs, to_sketch)), list(measured)


def _episodes(studio: Studio, briefs: Sequence[Brief], actions: Sequence[Sequence[int]]) -> list[Episode]:
    table = studio.trace([brief.to_message() for brief in briefs], actions)
    episodes, start = [], 0
    for brief, taken in zip(briefs, actions, strict=True):
        steps = {name: rows[start : start + len(taken)] for name, rows in table.items()}
        steps["previous"] = np.array([NO_ACTION, *taken[:-1]], np.int32)
        episodes.append(Episode(context_of(brief), steps, np.array(taken)))
        start += len(taken)
    return episodes


def imitate_epoch(job: Job, learner: Learner, examples: Sequence[Episode], epoch: int, episodes: int) -> None:
    """One pass over the examples, recorded at `episodes`. `epoch` counts from 0."""
    warm_start = job.settings.warm_start
    batches = list(shuffled(len(examples), job.settings.training.batch_size, job.rng("epoch", epoch)))
    places = (epoch + np.arange(len(batches)) / len(batches)) / warm_start.epochs
    rates = [warm_start.learning_rate * one_cycle(place) for place in places]
    with job.stopwatch.phase("imitate", len(examples)):
        losses = learner.imitate(examples, batches, rates)
    job.folder.record("imitation", episodes, {"epoch": epoch + 1, **losses})
    job.display.update("warm start, epoch", epoch + 1, warm_start.epochs, {"loss": losses["imitation_loss"]})


def one_cycle(progress: float) -> float:
    """The share of the peak learning rate: a short rise, then half a cosine down to a fiftieth."""
    return 0.02 + 0.98 * min(progress / WARM_UP_SHARE, 0.5 + 0.5 * math.cos(math.pi * progress))
