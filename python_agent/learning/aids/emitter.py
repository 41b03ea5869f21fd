"""What is made from the memory: lessons, and plans for mutations, splices and proposals."""

from dataclasses import replace
from itertools import pairwise

import numpy as np

from python_agent.engine.bridge.client import GodotClient
from python_agent.engine.bridge.engine import OnFailure
from python_agent.learning.aids import breeding, proposals
from python_agent.learning.aids.language_models import LanguageModel
from python_agent.learning.aids.memory import Memory
from python_agent.learning.episode import Episode
from python_agent.learning.policies.edits import Tree
from python_agent.learning.policies.plans import Plan
from python_agent.learning.policies.writing import traced_episodes
from python_agent.learning.tasks.briefs import DIFFICULTIES, BriefSource, Kind, loosened
from python_agent.learning.tasks.sketch import sketch
from python_agent.levels.brief import Brief, Target

EXAMPLES = 2

Planned = list[tuple[Brief, Plan]]


class Emitter:
    def __init__(self, godot: GodotClient, source: BriefSource, memory: Memory, picture_side: int) -> None:
        self.is_stuck = False
        self._godot, self._source, self._memory, self._side = godot, source, memory, picture_side

    def lessons(self, count: int, rng: np.random.Generator) -> list[Episode]:
        """Remembered levels to imitate. As many have a picture as training's briefs do."""
        elites = self._memory.sample(count, rng)
        pictured = {kind: list[int]() for kind in Kind}
        for index, kind in enumerate(self._source.kinds(len(elites), rng)):
            pictured[kind].append(index)
        rendered, sketched = (
            [elites[at].program for at in pictured[kind]] for kind in (Kind.RENDER, Kind.SKETCH)
        )
        pictures = [
            *self._godot.frames(rendered, self._side),
            *(sketch(found["level"], rng) for found in self._godot.inspect(sketched)),
        ]
        targets = dict(zip(pictured[Kind.RENDER] + pictured[Kind.SKETCH], map(Target, pictures), strict=True))
        briefs = [
            loosened(replace(elite.brief, target=targets.get(at)), at in targets, rng)
            for at, elite in enumerate(elites)
        ]
        return traced_episodes(self._godot, briefs, [elite.actions for elite in elites])

    def mutations(self, count: int, rng: np.random.Generator) -> Planned:
        return [(_aimed(tree.brief, rng), breeding.mutation(tree, rng)) for tree in self._parents(count, rng)]

    def splices(self, count: int, rng: np.random.Generator) -> Planned:
        # Each is the next one's donor.
        parents = self._parents(count + 1, rng)
        return [
            (_aimed(host.brief, rng), breeding.splice(host, donor, rng)) for donor, host in pairwise(parents)
        ]

    def proposals(
        self, model: LanguageModel, count: int, rng: np.random.Generator, on_failure: OnFailure
    ) -> tuple[Planned, int]:
        parents = self._parents(count * (EXAMPLES + 1), rng)
        briefs = [_aimed(tree.brief, rng) for tree in parents[:count]]
        examples = [(tree.brief, tree.program) for tree in parents[count:]]
        chats = [proposals.chat_for(brief, examples[at::count]) for at, brief in enumerate(briefs)]
        return proposals.proposed(self._godot, model, briefs, chats, rng, on_failure)

    def _parents(self, count: int, rng: np.random.Generator) -> list[Tree]:
        """Trees of one size. A stuck designer has filled the memory with its rut, so drafts stand in."""
        if self._memory.elites and not self.is_stuck:
            rows = [(elite.brief, elite.program, elite.actions) for elite in self._memory.sample(count, rng)]
        else:
            layouts = self._source.curriculum.layouts(count, rng, 1.0, count)
            drafts = zip(layouts, self._source.drafts(layouts, rng), strict=True)
            rows = [(layout, draft["program"], draft["actions"]) for layout, draft in drafts]
        briefs, programs, actions = zip(*rows, strict=True)
        episodes = traced_episodes(self._godot, briefs, actions)
        return [
            Tree(brief, program, episode.actions, episode.steps["state"], episode.steps["cursor"])
            for brief, program, episode in zip(briefs, programs, episodes, strict=True)
        ]


def _aimed(brief: Brief, rng: np.random.Generator) -> Brief:
    """Where a plan leaves the strength open, the designer aims at this difficulty."""
    return replace(brief, difficulty=rng.uniform(*DIFFICULTIES))
