from dataclasses import replace

import numpy as np
import pytest
import samples
from samples import tiny_settings

from python_agent.config.schema import Reward
from python_agent.learning.policies.writing import at_random, write_programs
from python_agent.learning.reward import parts
from python_agent.learning.reward.judge import Judge
from python_agent.learning.reward.total import LevelReward
from python_agent.levels.brief import Brief, Target, cells_of, road_cells

WINDING = samples.WINDING.replace("strength 100", "strength 170")
BLANK = "size 10x8\nroad 0 0\ngo east 1\nslot 5 5\nwave 1 normal\n"
TRIVIAL = WINDING.replace("strength 170", "strength 1")
UNWINNABLE = WINDING.replace("strength 170", "strength 3000")
ELSEWHERE = WINDING.replace(
    "road 0 1\n  go east 7\n  go south 2\n  go west 5", "road 7 0\n  go west 5\n  go south 3"
)


@pytest.fixture(scope="module")
def judge(godot):
    return Judge(godot, tiny_settings())


@pytest.fixture(scope="module")
def plain(godot):
    return Brief((10, 8), godot.playtest([WINDING], [0])[0]["difficulty"], 25, "meadow")


@pytest.fixture(scope="module")
def pictured(godot, plain):
    found = godot.inspect([WINDING])[0]
    return replace(
        plain, target=Target(godot.frames([WINDING], 64)[0], road_cells(found["level"]), found["statements"])
    )


def paid(judge, brief, program, **settings):
    return LevelReward(Reward(**settings))(judge.fully([brief], [program])[0])


@pytest.mark.parametrize("cheat", [BLANK, TRIVIAL, UNWINNABLE], ids=["blank", "trivial", "unwinnable"])
@pytest.mark.parametrize("kind", ["plain", "pictured"])
def test_a_cheat_scores_below_an_honest_level(judge, request, kind, cheat):
    brief = request.getfixturevalue(kind)
    assert paid(judge, brief, cheat)["total"] < paid(judge, brief, WINDING)["total"] - 0.3


def test_an_unwinnable_level_does_not_pay_even_when_the_brief_is_hard(judge, plain):
    hard = replace(plain, difficulty=0.8)
    assert paid(judge, hard, UNWINNABLE)["total"] < paid(judge, hard, WINDING)["total"]


def test_a_repeated_level_scores_below_its_first_appearance(judge, plain):
    level, other = judge.fully([plain] * 2, [WINDING, BLANK])
    reward = LevelReward(Reward())
    first, second, third = reward(level), reward(level), reward(other)
    assert first["total"] - second["total"] == pytest.approx(0.1 + 0.2)
    assert (second["diversity"], second["repetition"], third["repetition"]) == (0, -0.2, 0)


@pytest.mark.parametrize(("threshold", "penalty"), [(0.2, -0.5), (0.9, 0)])
def test_the_penalty_starts_at_the_diversity_threshold(judge, plain, threshold, penalty):
    reward = LevelReward(
        Reward(diversity_threshold=threshold, penalty_for_repetition=-0.5, enable_diversity_bonus=False)
    )
    last = [reward(level) for level in judge.fully([plain] * 2, [WINDING, ELSEWHERE])][-1]
    assert (last["repetition"], last["diversity"]) == (penalty, 0)


def test_the_pictured_level_itself_earns_all_of_the_visual_and_code_parts(judge, pictured):
    same, other = paid(judge, pictured, WINDING), paid(judge, pictured, ELSEWHERE)
    assert (same["visual"], same["code"]) == pytest.approx((1, 1), abs=1e-4)
    assert other["visual"] < 0.9
    assert other["code"] < 0.97


def test_each_visual_weight_picks_its_score(judge, pictured):
    level = judge.fully([pictured], [ELSEWHERE])[0]
    assert parts.visual(level, Reward(lpips_weight=0, road_overlap_weight=0)) == level.ssim
    assert parts.visual(level, Reward(ssim_weight=0, road_overlap_weight=0)) == 1 - level.perceptual_distance
    assert parts.visual(level, Reward(road_overlap_weight=1e9)) == pytest.approx(level.road_overlap)


def test_dead_and_needless_statements_lower_the_code_part(judge, plain):
    wordy = WINDING + "".join(f"height {x} {y} 1\n" for x in range(10) for y in (0, 2, 7))
    tidy, dead, long = (
        paid(judge, plain, text)["code"] for text in (WINDING, WINDING + "rocks 0 1 0", wordy)
    )
    assert tidy == 1
    assert max(dead, long) < 0.8


def test_a_spike_in_one_wave_lowers_the_gameplay_part(judge, plain):
    level = judge.fully([plain], [WINDING])[0]
    lost = level.playtest["difficulty"]
    even, spiked = (
        replace(level, playtest={**level.playtest, "per_wave": waves})
        for waves in ([lost / 5] * 5, [0, 0, 0, 0, lost])
    )
    assert parts.gameplay(even) == pytest.approx(1)
    assert parts.gameplay(spiked) == pytest.approx(0.9)


def test_either_budget_lowers_the_performance_part(judge, plain):
    assert paid(judge, plain, WINDING)["performance"] == 1
    assert paid(judge, plain, WINDING, triangle_budget=70)["performance"] < 1
    assert paid(judge, plain, WINDING, draw_call_budget=15)["performance"] < 1


@pytest.mark.parametrize("part", ["gameplay", "visual_quality", "code_quality", "performance"])
def test_each_weight_picks_its_part(judge, pictured, part):
    earned = paid(judge, pictured, ELSEWHERE, triangle_budget=70, **{f"{part}_weight": 1e9})
    assert earned["total"] == pytest.approx(earned[part.removesuffix("_quality")])


def test_a_weight_follows_its_schedule():
    reward = LevelReward(Reward(gameplay_weight=0.2, schedule={"gameplay_weight": [[0.5, 1.0], [0.75, 0.5]]}))
    weights = [reward.weights(progress)["gameplay_weight"] for progress in (0, 0.25, 0.5, 1)]
    assert weights == pytest.approx([0.2, 0.6, 1.0, 0.5])
    assert reward.weights(1)["code_quality_weight"] == Reward().code_quality_weight


def test_partial_credit_peaks_at_the_road_length_asked_for(plain):
    credit = [LevelReward(Reward()).partial_credit(plain, (length, 0, 0)) for length in (0, 12, 25, 40)]
    assert credit[0] == 0
    assert np.argmax(credit) == 2


def test_leaving_a_pictures_road_costs_at_the_statement_that_leaves_it(godot, envs, judge, rng):
    written = write_programs(envs, at_random, [Brief()], rng)[0]
    road = godot.inspect([written.program])[0]["level"]["roads"][0]
    reward = LevelReward(Reward(partial_credit=0))

    def rewards(cells):
        brief = Brief(target=Target(np.zeros((64, 64, 3), np.uint8), cells_of(cells)))
        level = judge.fully([brief], [written.program])[0]
        return reward.by_step(brief, written.counts, written.road_end, level, {"total": 1.0})

    followed, left = rewards(road), rewards(road[:-1])
    assert followed.tolist() == [0] * (len(followed) - 1) + [1]
    assert left[written.counts[:, 0].argmax()] == pytest.approx(-0.3 / (len(road) - 1))
    assert left.sum() == pytest.approx(1 - 0.3 / (len(road) - 1))


@pytest.mark.parametrize(
    ("changes", "differs"),
    [
        (["render.enable_mock_renderer=true", "render.mock_render_probability=1"], True),
        (["render.enable_mock_renderer=true", "render.mock_render_probability=0"], False),
        (["render.mock_render_probability=1"], False),
        (["scoring.normalize=false"], True),
    ],
)
def test_render_and_scoring_settings_reach_the_score(godot, judge, pictured, changes, differs):
    usual, changed = (
        one.quickly([pictured], [ELSEWHERE], np.random.default_rng(0))[0]
        for one in (judge, Judge(godot, tiny_settings(*changes)))
    )
    assert (usual.perceptual_distance != changed.perceptual_distance) == differs
