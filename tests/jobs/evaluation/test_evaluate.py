import json

import numpy as np
import pytest
from samples import towerforge

from python_agent.jobs.evaluation.comparison import TUNED, levels_to_pay_back, measured
from python_agent.jobs.evaluation.methods import OWN_SEEDS, Search
from python_agent.learning.envs.batched_designer import BatchedDesignerEnv
from python_agent.levels.brief import Brief
from python_agent.paths import CLASSIC_DESIGNER


@pytest.mark.slow
def test_the_command_sets_a_designer_of_version_1_beside_three_searches():
    done = towerforge(
        "evaluate", "--policy", CLASSIC_DESIGNER, "--games", 600, "--set", "evaluation.briefs=20", "--json"
    )

    assert done.returncode == 0, done.stderr
    found = json.loads(done.stdout)
    assert list(found) == ["designer", "random", "bisection", "evolution"]
    for figures in found.values():
        assert figures["games"] < 600 + 200
        assert figures["usable_per_game"] * figures["games"] == pytest.approx(
            figures["usable_share"] * figures["tries"]
        )
        assert 0 <= figures["coverage"] <= 1
    designer = found.pop("designer")
    assert designer["usable_per_game"] > max(figures["usable_per_game"] for figures in found.values())
    assert designer["held_out"]["usable_share"] >= 0.6
    assert designer["sketches"]["all"] > 0.6
    assert set(designer["after_a_miss"]) == {"revising", "starting_again"}
    assert designer["payback"]["games"] > 1000


@pytest.mark.parametrize("name", list(TUNED))
@pytest.mark.slow
def test_each_search_finds_levels_every_game_counts_and_other_seeds_judge(panel_1, monkeypatch, name):
    godot = panel_1
    asked, playtest = [], godot.playtest

    def watched(programs, seeds, games=None, player=None, most_games=None):
        asked.extend((seed, games or 30) for seed in seeds)
        return playtest(programs, seeds, games, player, most_games)

    monkeypatch.setattr(godot, "playtest", watched)
    method = getattr(Search(godot, BatchedDesignerEnv(godot), np.random.default_rng(0)), name)

    found = measured(godot, lambda brief: method(brief, TUNED[name]), [Brief((10, 10), 0.5, 20)], 500)

    assert found["games"] == sum(games for seed, games in asked if seed < OWN_SEEDS) >= 500
    assert sum(seed >= OWN_SEEDS for seed, _ in asked) == round(found["handed_in"] * found["tries"])
    assert found["usable_share"] > 0.1


def test_training_pays_back_only_where_the_designer_is_cheaper():
    assert levels_to_pay_back(1000, 1 / 30, 1 / 50) == 50
    assert levels_to_pay_back(1000, 1 / 50, 1 / 30) is None


@pytest.mark.slow
def test_the_designer_is_set_beside_the_script_and_its_own_warm_start():
    methods = "--methods=imitation,scripted"
    done = towerforge("evaluate", methods, "--random-rules", "--set=evaluation.briefs=8", "--json")
    found = json.loads(done.stdout)
    assert list(found) == ["designer", "imitation", "scripted"]
    assert all((one["verdict"], one["tries"]) == (2, 8) for one in found.values())
    assert found["designer"]["search_waves_per_usable"] > 400
    gain = found["designer"]["usable_share"] - found["imitation"]["usable_share"]
    assert found["designer"]["gain_over"]["imitation"]["gain"] == pytest.approx(gain)
