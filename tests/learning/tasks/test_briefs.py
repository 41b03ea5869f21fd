import numpy as np
import pytest
from samples import tiny_settings

from python_agent.learning.tasks.briefs import BriefSource
from python_agent.learning.tasks.curriculum import UNSEEN_SIDES, Curriculum
from python_agent.learning.tasks.held_out import held_out_briefs


def test_a_curriculum_grows_and_never_draws_the_unseen_sides(rng):
    curriculum = Curriculum(tiny_settings("curriculum.enabled=true"))
    early, late = (curriculum.layouts(600, rng, progress, 1) for progress in (0, 0.5))
    first, last = ({side for brief in briefs for side in brief.size} for briefs in (early, late))
    assert (max(first), last) == (12, set(range(7, 21)) - set(UNSEEN_SIDES))
    assert sum(brief.roads == 3 for brief in early) < sum(brief.roads == 3 for brief in late) / 2
    assert [curriculum.tolerance(at) for at in (0, 0.25, 1)] == pytest.approx([0.15, 0.115, 0.08])
    assert {brief.size for brief in Curriculum(tiny_settings()).layouts(50, rng, 1, 1)} == {(10, 10)}


@pytest.mark.parametrize(
    ("version", "sides", "roads"), [(1, {10}, {1, 2}), (2, set(range(7, 21)), {1, 2, 3})]
)
def test_the_held_out_sets_are_as_the_docs_define_them(godot, version, sides, roads):
    briefs = held_out_briefs(godot, version)
    assert {side for brief in briefs for side in brief.size} == sides
    assert {brief.roads for brief in briefs} == roads
    assert sorted(brief.difficulty for brief in briefs) == pytest.approx(np.linspace(0.1, 0.8, 200), abs=1e-4)
    assert min(brief.road_length for brief in briefs) >= 20
    assert sum(brief.target is not None for brief in briefs) == 100


def test_training_briefs_never_show_a_held_out_road(godot, rng):
    source = BriefSource(godot, tiny_settings("targets.picture_share=1"))
    held_out = {brief.target.road for brief in held_out_briefs(godot, 1) if brief.target}
    assert held_out.isdisjoint(brief.target.road for brief in source.draw(100, rng))
