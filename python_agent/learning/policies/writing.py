"""A designer, in torch or as an ONNX file, writes programs for briefs."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import groupby

import numpy as np

from python_agent.engine.bridge.client import GodotClient
from python_agent.learning.envs.batched_designer import BatchedDesignerEnv
from python_agent.learning.envs.dressing import dressed
from python_agent.learning.episode import Arrays, Episode, RolloutBuffer, sample_actions
from python_agent.learning.policies.plans import Plan, Section, sections_of
from python_agent.levels.brief import Brief, Cells, context_of

# Given the rows still being written, as indices into those of the step before, and their
# observations, a step returns their actions' probabilities and their values.
Step = Callable[[np.ndarray, Arrays], tuple[np.ndarray, np.ndarray]]
# Given a batch's context, a designer returns the function that steps that batch.
Designer = Callable[[Arrays], Step]
# Given a brief and the road cells written for it, whether to write the rest.
RoadTest = Callable[[Brief, Cells], bool]

NO_ACTION = -1
# Of 1, 1.5 and 2, this met the most of 400 briefs drawn as in training: 0.80, 0.86 and 0.82.
SHARPNESS = 1.5


@dataclass(frozen=True)
class Written:
    brief: Brief
    program: str | None  # None if it was cut off, or given up for its roads.
    episode: Episode
    # After each action: the first road's cells, the slots, the waves, and the cells of all roads. [T, 4]
    counts: np.ndarray

    @property
    def road_end(self) -> int:
        """The number of the last action that wrote the roads, or an earlier section."""
        return int(np.count_nonzero(sections_of(self.episode.steps["state"]) <= Section.ROAD)) - 1


def at_random(_context: Arrays) -> Step:
    """The `Designer` to which every legal action is as good as any other."""

    def step(_kept: np.ndarray, obs: Arrays) -> tuple[np.ndarray, np.ndarray]:
        mask = obs["action_mask"]
        return mask / mask.sum(axis=1, keepdims=True), np.zeros(len(mask))

    return step


def decisive(designer: Designer) -> Designer:
    """The designer with less of the exploration that training needs: likely actions become likelier."""

    def begin(context: Arrays) -> Step:
        step = designer(context)

        def sharpened(kept: np.ndarray, obs: Arrays) -> tuple[np.ndarray, np.ndarray]:
            probabilities, values = step(kept, obs)
            weights = probabilities.astype(np.float64) ** SHARPNESS
            return weights / weights.sum(axis=1, keepdims=True), values

        return sharpened

    return begin


def write_programs(
    envs: BatchedDesignerEnv,
    designer: Designer,
    briefs: Sequence[Brief],
    rng: np.random.Generator,
    max_steps: int = 5000,
    side_by_side: int = 128,
    plans: Sequence[Plan] = (),
    is_wanted: RoadTest | None = None,
) -> list[Written]:
    """One try for each brief, following its plan if there are `plans`. The dresser picks its skins."""
    briefs = dressed(envs.godot, briefs, rng)
    by_size = defaultdict(list)
    for index, brief in enumerate(briefs):
        by_size[brief.size].append(index)
    written: dict[int, Written] = {}
    for indices in by_size.values():
        for start in range(0, len(indices), side_by_side):
            batch = indices[start : start + side_by_side]
            chosen = [briefs[index] for index in batch], [plans[index] for index in batch if plans]
            written.update(
                zip(batch, _write(envs, designer, *chosen, rng, max_steps, is_wanted), strict=True)
            )
    return [written[index] for index in range(len(briefs))]


def _write(
    envs: BatchedDesignerEnv,
    designer: Designer,
    briefs: Sequence[Brief],
    plans: Sequence[Plan],
    rng: np.random.Generator,
    max_steps: int,
    is_wanted: RoadTest | None,
) -> list[Written]:
    contexts = [context_of(brief) for brief in briefs]
    step = designer({name: np.stack([context[name] for context in contexts]) for name in contexts[0]})
    active = kept = np.arange(len(briefs))
    obs = envs.advance(dict(enumerate(briefs))).observations
    obs["previous"] = np.full(len(briefs), NO_ACTION, np.int32)
    programs: dict[int, str | None] = {}
    buffer = RolloutBuffer()
    for _ in range(max_steps):
        probabilities, values = step(kept, obs)
        if plans:
            for at, section in enumerate(sections_of(obs["state"])):
                plans[active[at]].steer(section, obs["action_mask"][at], probabilities[at])
        actions, log_probs = sample_actions(probabilities, rng)
        progress = envs.advance(dict(zip(active.tolist(), actions.tolist(), strict=True)))
        counts = np.array([result["counts"] for result in progress.results])
        buffer.add(active, **obs, actions=actions, log_probs=log_probs, values=values, counts=counts)
        for index, result in zip(active.tolist(), progress.results, strict=True):
            if "program" in result:
                programs[index] = result["program"]
            elif is_wanted is not None and "roads" in result:
                width = briefs[index].size[0]
                road = frozenset((cell % width, cell // width) for cells in result["roads"] for cell in cells)
                programs |= {} if is_wanted(briefs[index], road) else {index: None}
        kept = np.flatnonzero([index not in programs for index in active.tolist()])
        if not len(kept):
            break
        active = active[kept]
        obs = {name: rows[kept] for name, rows in progress.observations.items()}
        obs["previous"] = actions[kept].astype(np.int32)
    last_values = dict(zip(active.tolist(), step(kept, obs)[1].tolist(), strict=True)) if len(kept) else {}

    written = []
    for index, steps in enumerate(buffer.by_episode()):
        counts, *taken = map(steps.pop, ("counts", "actions", "log_probs", "values"))
        episode = Episode(contexts[index], steps, *taken, last_value=last_values.get(index))
        written.append(Written(briefs[index], programs.get(index), episode, counts))
    return written


def traced_episodes(
    godot: GodotClient, briefs: Sequence[Brief], actions: Sequence[Sequence[int]]
) -> list[Episode]:
    episodes = []
    for _, run in groupby(zip(briefs, actions, strict=True), lambda pair: pair[0].size):
        pairs, start = list(run), 0
        table = godot.trace([brief.to_message() for brief, _ in pairs], [taken for _, taken in pairs])
        for brief, taken in pairs:
            steps = {name: rows[start : start + len(taken)] for name, rows in table.items()}
            steps["previous"] = np.array([NO_ACTION, *taken[:-1]], np.int32)
            episodes.append(Episode(context_of(brief), steps, np.array(taken)))
            start += len(taken)
    return episodes


def outputs_along(designer: Designer, episodes: Sequence[Episode]) -> list[np.ndarray]:
    """The designer's probabilities and its value at each step of the episodes."""
    outputs: list[np.ndarray] = []
    for episode in episodes:
        step = designer({name: value[None].copy() for name, value in episode.context.items()})
        for at in range(len(episode.actions)):
            outputs += step(np.zeros(1, int), {name: rows[[at]] for name, rows in episode.steps.items()})
    return outputs
