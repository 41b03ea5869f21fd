import math
from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
import torch

from python_agent.config.schema import Training
from python_agent.learning.algorithms.batches import Batch
from python_agent.learning.algorithms.learner import Learner
from python_agent.learning.networks.exporting import load_weights
from python_agent.learning.networks.reviser import ReviserNetwork
from python_agent.learning.policies.edits import Edit, Kind, edited, strengths_of, write_trees
from python_agent.learning.policies.plans import DONE, Section, sections_of
from python_agent.learning.policies.policy_file import REVISER, open_designer
from python_agent.learning.policies.revising import Attempt, Revising
from python_agent.learning.policies.writing import at_random
from python_agent.learning.training.revision_stage import episode_of
from python_agent.levels.brief import Brief
from python_agent.levels.reading import played_levels
from python_agent.paths import EXPORTS


@pytest.fixture(scope="module")
def shipped(godot, envs):
    return open_designer(godot, envs, EXPORTS / "designer.onnx")


@pytest.fixture(scope="module")
def misses(godot, envs, shipped):
    """Levels written for 0.45, and then asked to be much easier or much harder."""
    trees = write_trees(
        envs, shipped[0], [Brief(difficulty=0.45, road_length=30)] * 24, np.random.default_rng(0)
    )
    trees = [
        replace(tree, brief=replace(tree.brief, difficulty=(0.2, 0.7)[at % 2]))
        for at, tree in enumerate(trees)
    ]
    return list(map(Attempt, trees, played(godot, trees)))


def played(godot, trees):
    return played_levels(
        godot, [tree.brief for tree in trees], [tree.program for tree in trees], [0] * len(trees)
    )


def test_every_legal_edit_gives_a_valid_level_and_changes_only_what_it_names(godot, envs):
    rng = np.random.default_rng(1)
    [tree] = write_trees(envs, at_random, [Brief(roads=2)], rng)
    edits = [Edit(action, 0.0) for action in np.flatnonzero(tree.legal_edits()).tolist()]
    results = edited(envs, at_random, [tree] * len(edits), edits, rng)

    assert all("level" in found for found in godot.inspect([result.program for result in results]))
    before = Counter(tree.program.splitlines())
    for edit, result in zip(edits, results, strict=True):
        after, section = Counter(result.program.splitlines()), sections_of(tree.states)[edit.node]
        if edit.kind is Kind.NONE:
            assert result.program == tree.program
        elif edit.kind is Kind.REGROW:
            assert result.actions[: edit.node].tolist() == tree.actions[: edit.node].tolist()
        elif section == Section.WAVES:
            assert (before - after).total() <= 1
            assert (after - before).total() <= 1
    scenery = np.flatnonzero((sections_of(tree.states) == Section.SCENERY) & (tree.actions != DONE))[-1]
    [shorter] = edited(envs, at_random, [tree], [Edit(1 + 3 * scenery, math.log(1.5))], rng)
    assert shorter.actions.tolist() == np.delete(tree.actions, scenery).tolist()
    scaled, original = strengths_of(godot, [shorter, tree])
    assert scaled == round(original * 1.5)


def test_only_edits_that_could_mend_the_flaw_are_offered(envs):
    [tree] = write_trees(envs, at_random, [Brief()], np.random.default_rng(1))

    def offered(flaw):
        return [Edit(action, 0.0) for action in np.flatnonzero(tree.legal_edits([flaw])).tolist()]

    assert {edit.kind for edit in offered("difficulty")} == set(Kind) - {Kind.REGROW}
    assert {edit.kind for edit in offered("real_game")} == set(Kind)
    assert {(edit.kind, sections_of(tree.states)[edit.node]) for edit in offered("road_length")} == {
        (Kind.REGROW, Section.ROAD),
    }


@pytest.mark.slow
def test_the_shipped_reviser_mends_most_misses_in_two_edits(godot, shipped, misses):
    attempts, rng = misses, np.random.default_rng(0)
    for _ in range(2):
        attempts = [attempt for attempt in attempts if not attempt.level.is_sound]
        revisions = shipped[1](attempts, rng)
        attempts = list(
            map(Attempt.after, attempts, revisions, played(godot, [one.tree for one in revisions]))
        )
    assert sum(attempt.level.is_sound for attempt in misses) <= 3
    assert sum(not attempt.level.is_sound for attempt in attempts) <= 6


def test_torch_learns_from_the_probabilities_that_the_file_drew_with(godot, envs, shipped, misses):
    network = ReviserNetwork(godot.vocabulary)
    load_weights(network, EXPORTS / REVISER)
    in_torch = Revising(godot, envs, shipped[0], network.decide)
    ours, theirs = (one(misses, np.random.default_rng(0), explores=True) for one in (in_torch, shipped[1]))
    episodes = [episode_of([(revision, miss.level)]) for revision, miss in zip(theirs, misses, strict=True)]

    _, taken, _, *_ = Learner(network, Training(device="cpu")).evaluate(
        Batch.of(episodes, torch.device("cpu"))
    )

    assert [one.edit.amount for one in ours] == pytest.approx([one.edit.amount for one in theirs], abs=1e-4)
    assert taken.tolist() == pytest.approx([one.log_prob for one in theirs], abs=1e-3)
