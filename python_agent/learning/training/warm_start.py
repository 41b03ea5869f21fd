"""Examples to imitate: any draft, once played and drawn, is a true answer to the brief that it met."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from python_agent.engine.bridge.wire import Message
from python_agent.learning.algorithms.batches import shuffled
from python_agent.learning.algorithms.learner import Learner
from python_agent.learning.episode import Episode
from python_agent.learning.policies.writing import traced_episodes
from python_agent.learning.tasks.briefs import SEEDS, BriefSource, Kind, brief_met_by, loosened
from python_agent.learning.tasks.curriculum import random_scaffold
from python_agent.learning.tasks.sketch import sketch
from python_agent.learning.training.job import Job
from python_agent.levels.brief import Brief, Target, context_of

WARM_UP_SHARE = 0.03
# Drafts in a row that share a size.
SAME_SIZE = 16


@dataclass(frozen=True)
class Example:
    episode: Episode
    brief: Brief
    # The level, if the brief's picture is a sketch of it.
    sketched: Message | None
    program: str

    def redrawn(self, rng: np.random.Generator) -> Episode:
        """The episode with a new sketch: a designer that saw each one again would learn it by heart."""
        if self.sketched is None:
            return self.episode
        target = Target(sketch(self.sketched, rng))
        return replace(self.episode, context=context_of(replace(self.brief, target=target)))


def draft_examples(
    job: Job, source: BriefSource, count: int, measured: Sequence[float], rng: np.random.Generator
) -> tuple[list[Example], list[float]]:
    """Examples and their difficulties. Given those as `measured`, the same ones are made without playing."""
    godot, settings, stopwatch = job.godot, job.settings, job.stopwatch
    # Drafts show the whole curriculum from the start; only PPO, which pays for exactness, grows into it.
    layouts, kinds = source.layouts(count, rng, 1.0, SAME_SIZE)
    with stopwatch.phase("draft", count):
        drafts = source.drafts(layouts, rng)
        redone = [index for index, kind in enumerate(kinds) if kind is Kind.SCAFFOLD]
        for index, found in zip(redone, godot.inspect([drafts[i]["program"] for i in redone]), strict=True):
            kept = random_scaffold(drafts[index]["program"], found["level"], rng)
            met, layout = brief_met_by(found["level"]), layouts[index]
            met = replace(met, designer=layout.designer, more=layout.more)
            layouts[index] = replace(met, theme=layout.theme, skins=layout.skins, kept=kept)
        for index, draft in zip(redone, source.drafts([layouts[i] for i in redone], rng), strict=True):
            drafts[index] = draft
    programs = [draft["program"] for draft in drafts]
    seeds = rng.integers(SEEDS, size=count).tolist()
    if source.version > 1:
        measured = [0.0] * count
    elif not measured:
        with stopwatch.phase("play", count):
            playtests = godot.playtest(programs, seeds, settings.environment.panel_games)
        measured = [playtest["difficulty"] for playtest in playtests]
    with stopwatch.phase("build", count):
        levels = [found["level"] for found in godot.inspect(programs)]

    rendered = [index for index, kind in enumerate(kinds) if kind is Kind.RENDER]
    with stopwatch.phase("render", len(rendered)):
        frames = godot.frames([programs[index] for index in rendered], settings.scoring.size)
    targets = dict(zip(rendered, map(Target, frames), strict=True))

    briefs = []
    for index, (layout, level, kind) in enumerate(zip(layouts, levels, kinds, strict=True)):
        met = replace(brief_met_by(level), difficulty=measured[index], target=targets.get(index))
        met = replace(met, resources=layout.resources, kept=layout.kept)
        is_pictured = kind in (Kind.RENDER, Kind.SKETCH)
        met = loosened(met, is_pictured, rng, source.packs)
        if source.version > 1:
            # The roads on offer follow from the asked length, unless there is a picture.
            met = replace(
                met, difficulty=layout.difficulty, designer=2, more={**layout.more, "pictured": is_pictured}
            )
            met = met if is_pictured else replace(met, road_length=layout.road_length, roads=layout.roads)
        briefs.append(met)
    with stopwatch.phase("trace", count):
        episodes = traced_episodes(godot, briefs, [draft["actions"] for draft in drafts])
    to_sketch = [level if kind is Kind.SKETCH else None for level, kind in zip(levels, kinds, strict=True)]
    return list(map(Example, episodes, briefs, to_sketch, programs)), list(measured)


def imitate_epoch(
    job: Job,
    learner: Learner,
    examples: Sequence[Episode],
    epoch: int,
    episodes: int,
    more: Mapping[str, float],
) -> None:
    """One pass over the examples, recorded at `episodes` with `more` figures. `epoch` counts from 0."""
    warm_start = job.settings.warm_start
    batches = shuffled(examples, job.settings.training.batch_size, job.rng("epoch", epoch))
    places = (epoch + np.arange(len(batches)) / len(batches)) / warm_start.epochs
    rates = [warm_start.learning_rate * one_cycle(place) for place in places]
    with job.stopwatch.phase("imitate", len(examples)):
        losses = learner.imitate(examples, batches, rates)
    job.folder.record("imitation", episodes, {"epoch": epoch + 1, **losses, **more})
    job.display.update("warm start, epoch", epoch + 1, warm_start.epochs, losses)


def one_cycle(progress: float) -> float:
    """The share of the peak learning rate: a short rise, then half a cosine down to a fiftieth."""
    return 0.02 + 0.98 * min(progress / WARM_UP_SHARE, 0.5 + 0.5 * math.cos(math.pi * progress))
