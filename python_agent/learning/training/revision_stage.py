"""The last stage of a designer's run: a reviser learns, by the same PPO, to mend that designer's misses."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from python_agent.learning.algorithms import ppo, ranks
from python_agent.learning.algorithms.learner import Learner
from python_agent.learning.envs.batched_designer import BatchedDesignerEnv
from python_agent.learning.episode import Episode, stacked
from python_agent.learning.networks.exporting import export_onnx
from python_agent.learning.networks.reviser import ReviserNetwork
from python_agent.learning.policies import revising
from python_agent.learning.policies.edits import Edit, Kind, Tree, write_trees
from python_agent.learning.policies.policy_file import policy_metadata
from python_agent.learning.policies.revising import Attempt, Revising, Revision
from python_agent.learning.policies.writing import Designer
from python_agent.learning.tasks.briefs import SEEDS, BriefSource
from python_agent.learning.training.job import Job
from python_agent.levels.brief import Brief
from python_agent.levels.reading import built_levels, played_unless_missed
from python_agent.levels.verdict import Judged

LEVELS_IN_A_ROUND = 48
# A good designer seldom misses, so each miss is used this often. Misses made by changing a hit's brief
# would not do: the designer mends those by writing the end again, but repeats its own misjudgements.
USES_OF_A_MISS = 6
# What an edit pays for having the designer write again, which takes longer than playing the level.
REWRITING_COST = 0.1
BATCH_SIZE, EPOCHS = 16, 4


class RevisionStage:
    def __init__(self, job: Job, source: BriefSource, envs: BatchedDesignerEnv, designer: Designer) -> None:
        self._job, self._source, self._envs, self._designer = job, source, envs, designer
        settings = job.settings
        own = {"learning_rate": settings.revision.learning_rate, "batch_size": BATCH_SIZE, "start_from": None}
        self._network = ReviserNetwork(job.godot.vocabulary)
        self._learner = Learner(self._network, settings.training.model_copy(update=own), job.health.failed)
        self._revising = Revising(job.godot, envs, designer, self._network.decide)
        self.episodes = 0

    def train_a_round(self, earlier_episodes: int, rng: np.random.Generator) -> None:
        job, total = self._job, self._job.settings.revision.episodes
        wanted = len(ranks.own_part(range(total - self.episodes)))
        own = rng.spawn(ranks.count())[ranks.rank()]
        with job.stopwatch.phase("revise", 0):
            chains = ranks.together(lambda: self._mended(self._misses(own)[:wanted], own))
        with job.stopwatch.phase("revise", len(chains)):
            settings = job.settings.ppo.model_copy(update={"epochs": EPOCHS})
            losses = ppo.update(
                self._learner, list(map(episode_of, chains)), settings, self.episodes / total, rng
            )
        self.episodes += len(chains)
        at_once = float(np.mean([chain[0][1].is_sound for chain in chains]))
        kinds = [revision.edit.kind for chain in chains for revision, _ in chain]
        shares = {f"edit/{kind.name.lower()}": kinds.count(kind) / len(kinds) for kind in Kind}
        figures = {f"revision_{name}": value for name, value in losses.items()}
        job.folder.record(
            "revision", earlier_episodes + self.episodes, {"mended_at_once": at_once, **shares, **figures}
        )
        job.display.update("revision", self.episodes, total, {"mended at once": at_once})

    def export(self, path: Path) -> None:
        godot, rng = self._job.godot, self._job.rng("export")
        trees = write_trees(self._envs, self._designer, [Brief()], rng)
        obs = self._revising([Attempt(trees[0], self._played(trees, rng)[0])], rng)[0].obs
        metadata = policy_metadata("reviser", revising.INPUTS_VERSION, godot.facts)
        export_onnx(self._network, obs, metadata, path)

    def state_dict(self) -> dict[str, Any]:
        return {"episodes": self.episodes, "learner": self._learner.state_dict()}

    def load_state_dict(self, state: Mapping[str, Any]) -> None:
        self.episodes = state["episodes"]
        self._learner.load_state_dict(state["learner"])

    def _misses(self, rng: np.random.Generator) -> list[Attempt]:
        misses: list[Attempt] = []
        while not misses:
            briefs = [brief for _ in range(4) for brief in self._source.draw(LEVELS_IN_A_ROUND // 4, rng)]
            trees = write_trees(self._envs, self._designer, briefs, rng)
            misses = [one for one in map(Attempt, trees, self._played(trees, rng)) if one.can_be_revised]
        return misses * USES_OF_A_MISS

    def _mended(
        self, attempts: Sequence[Attempt], rng: np.random.Generator
    ) -> list[list[tuple[Revision, Judged]]]:
        chains: list[list[tuple[Revision, Judged]]] = [[] for _ in attempts]
        active = dict(enumerate(attempts))
        while active:
            revisions = self._revising(list(active.values()), rng, explores=True)
            levels = self._played([revision.tree for revision in revisions], rng)
            for index, revision, level in zip(list(active), revisions, levels, strict=True):
                chains[index].append((revision, level))
                active[index] = active[index].after(revision, level)
                if not active[index].can_be_revised:
                    del active[index]
        return chains

    def _played(self, trees: Sequence[Tree], rng: np.random.Generator) -> list[Judged]:
        """By the full panel, since the reviser learns how far to trust a measurement."""
        godot, seeds = self._job.godot, rng.integers(SEEDS, size=len(trees)).tolist()
        built = built_levels(godot, [tree.brief for tree in trees], [tree.program for tree in trees])
        return played_unless_missed(godot, built, seeds)


def episode_of(chain: Sequence[tuple[Revision, Judged]]) -> Episode:
    steps = {name: stacked([revision.obs[name] for revision, _ in chain]) for name in revising.INPUTS}
    columns = [(one.edit.amount, one.log_prob, one.value, _earned(one.edit, level)) for one, level in chain]
    amounts, *played = np.array(columns, np.float32).T
    return Episode({}, steps | {"amount": amounts}, np.array([one.edit.action for one, _ in chain]), *played)


def _earned(edit: Edit, level: Judged) -> float:
    return revising.reward(level) - REWRITING_COST * (edit.kind is not Kind.NONE)
