import pytest

from python_agent.jobs.studies.twins import compare_twins


@pytest.mark.parametrize(("rule_sets", "levels"), [(30, 1), pytest.param(200, 10, marks=pytest.mark.slow)])
def test_the_core_and_the_specification_agree_after_every_move_and_wave(godot, rule_sets, levels):
    found = compare_twins(godot, rule_sets, levels)
    assert found["parted"] == []
    assert found["games"] == 5 * rule_sets * levels < found["waves"] < found["hashes"]
