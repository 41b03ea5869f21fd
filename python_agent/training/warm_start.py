"""Examples to imitate: any draft, once played and drawn, is a true answer to the brief that it met."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from python_agent.bridge.studio import Studio
from python_agent.config.schema import Settings
from python_agent.levels.brief import Brief, Target
from python_agent.levels.briefs import SEEDS, BriefSource, loosened
from python_agent.levels.sketch import sketch
from python_agent.policies.episode import Episode
from python_agent.policies.writing import NO_ACTION, context_of
from python_agent.stopwatch import Stopwatch
from python_agent.training.batches import shuffled
from python_agent.training.job import Job
from python_agent.training.learner import Learner

WARM_UP_SHARE = 0.03


def draft_examples(
    studio: Studio,
    source: BriefSource,
    settings: Settings,
    count: int,
    rng: np.random.Generator,
    stopwatch: Stopwatch,
    measured: Sequence[float] = (),
) -> tuple[list[Episode], list[float]]:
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

    side, targets = settings.scoring.size, settings.targets
    pictured = np.flatnonzero(rng.random(count) < targets.picture_share).tolist()
    with stopwatch.phase("render", len(pictured)):
        pictures = {
            index: sketch(levels[index], side, rng)
            for index in pictured
            if rng.random() < targets.sketch_share
        }
        rendered = [index for index in pictured if index not in pictures]
        pictures.update(
            zip(rendered, studio.frames([programs[index] for index in rendered], side), strict=True)
        )

    briefs = []
    for index, (level, difficulty) in enumerate(zip(levels, measured, strict=True)):
        met = Brief(
            settings.environment.grid_size,
            difficulty,
            len(level["roads"][0]),
            level["theme"],
            len(level["roads"]),
        )
        briefs.append(
            loosened(replace(met, target=Target(pictures[index])) if index in pictures else met, rng)
        )
    with stopwatch.phase("trace", count):
        return _episodes(studio, briefs, [draft["actions"] for draft in drafts]), list(measured)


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
