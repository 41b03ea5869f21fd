import json

import numpy as np
import pytest
from samples import WINDING, straight

from python_agent import load_settings
from python_agent.engine.bridge.client import GodotClient
from python_agent.jobs.bench.endurance import long_level
from python_agent.jobs.studies.players import levels_under, survey_error, survey_players

GUN = {"name": "gun", "cost": 100, "damage": 10, "reach": 50}
PLAIN = {"name": "plain", "health": 95, "speed": 1}


@pytest.fixture
def report_under(tmp_path):
    def report(towers, enemies, program, **options):
        path = tmp_path / "rules.json"
        path.write_text(json.dumps({"format": 2, "towers": towers, "enemies": enemies}))
        with GodotClient(load_settings(None, [f"environment.rules={path}"])) as godot:
            return godot.playtest([program], [0], **options)[0]

    return report


def bought(report):
    return [move[3] for move in report["replay"] if move[1] == "build"]


@pytest.mark.parametrize("count", [20, pytest.param(200, marks=pytest.mark.slow)])
@pytest.mark.parametrize("game", ["classic", "keep", "random"])
def test_the_players_keep_their_order_spend_their_gold_and_beat_recipes(game, count):
    with GodotClient(
        load_settings(None, [f"environment.rules={game.replace('random', 'classic')}"])
    ) as godot:
        found = survey_players(godot, levels_under(godot, game == "random", count))
    assert np.all(np.diff(list(found["lives_lost_share"].values())) < 0)
    assert max(found["idle_gold"].values()) < 0.15
    assert found["recipe_beats_expert"] <= 0.05
    assert found["largest_error"] <= 0.02
    if game == "keep" and count == 200:
        assert set(found["most_bought_line"]) == {
            "arrow",
            "poison",
            "lightning",
            "mortar",
            "banner",
            "barracks",
        }


def test_the_reported_error_is_the_spread_over_seeds(godot):
    found = survey_error(godot, levels_under(godot, False, 6))
    assert found["reported"] == pytest.approx(found["over_seeds"], rel=0.25)


def test_pressure_is_the_health_as_a_share_of_the_most_that_would_be_stopped(report_under):
    # One gun fires 19 shots of 10 before an enemy leaks.
    waves = "wave 1 plain\nwave 1 plain health 150\nwave 1 plain health 400"
    report = report_under([GUN], [PLAIN], straight(waves, gold=100))
    assert report["pressure"] == pytest.approx([0.5, 0.75, 2.0], rel=0.02)
    assert (report["per_wave"], report["difficulty_error"]) == ([0, 0, 0.01], 0)


def test_a_wave_that_nobody_lives_to_see_has_no_pressure(report_under):
    report = report_under(
        [GUN], [PLAIN], straight("wave 9 plain health 900\nwave 1 plain", gold=100, lives=1)
    )
    assert (report["pressure"][1], report["winnable"], report["cheap_wins"]) == (None, False, [])


def test_cheap_wins_name_the_line_that_wins_alone_and_the_opening_that_needs_no_more(report_under):
    towers = [GUN, GUN | {"name": "low", "hits": "ground"}]
    enemies = [PLAIN | {"bounty": 200}, PLAIN | {"name": "bird", "flying": True}]
    wins = [
        report_under(towers, enemies, straight(f"wave 1 plain\nwave 1 bird health {health}", gold=100))[
            "cheap_wins"
        ]
        for health in (100, 300)
    ]
    assert [[win.get("line", win["recipe"]) for win in one] for one in wins] == [
        ["first_wave_only", "gun"],
        ["gun"],
    ]


@pytest.mark.parametrize(
    ("support", "enemy"), [({"detects": True}, {"hidden": True}), ({"boost_damage": 3}, {"health": 900})]
)
def test_support_is_bought_where_it_pays_and_not_elsewhere(report_under, support, enemy):
    towers = [GUN, {"name": "helper", "cost": 100, "reach": 50} | support]
    program = straight("wave 1 plain", gold=300)
    assert sorted(bought(report_under(towers, [PLAIN | enemy], program, player="veteran"))) == [
        "gun",
        "gun",
        "helper",
    ]
    alone = straight("wave 1 plain", gold=100)
    assert bought(report_under(towers, [PLAIN], alone, player="veteran")) == ["gun"]


def test_bounties_are_spent_during_the_wave(report_under):
    report = report_under([GUN], [PLAIN | {"bounty": 100}], straight("wave 6 plain gap 3", gold=100))
    assert [move[1] for move in report["replay"]] == ["build", "wave", "build", "build"]


def test_no_player_knows_a_name(godot, report_under):
    rules = godot.rules()["stated"]
    program = WINDING.replace("strength 100", "strength 170")
    reports = [report_under(rules["towers"], rules["enemies"], program)]
    text = json.dumps([rules["towers"], rules["enemies"], program])
    for old, new in {
        "basic": "zz",
        "archer": "frost9",
        "cannon": "aa",
        "normal": "boss1",
        "fast": "slow1",
    }.items():
        text = text.replace(old, new)
    reports.append(report_under(*json.loads(text)))
    assert len({json.dumps([one["by_player"], one["pressure"], one["games"]]) for one in reports}) == 1


def test_a_long_playtest_outlasts_the_deadline_for_hung_engines():
    with GodotClient(load_settings(None, ["engine.timeout=1.5"])) as godot:
        [report] = godot.playtest([long_level(["normal", "boss"], 3, waves=50)], [0])
        assert (godot.restarts, len(report["pressure"])) == (0, 50)
