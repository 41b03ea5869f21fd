import json

import pytest
from samples import WINDING, straight

from python_agent.config.schema import Environment, Settings
from python_agent.engine.bridge.client import Studio
from python_agent.errors import InputError
from python_agent.paths import GODOT_PROJECT

RULES = json.loads((GODOT_PROJECT / "addons/towerforge/rules/rules.json").read_text())
TOWERS = {tower["name"]: tower for tower in RULES["towers"]}
ENEMIES = {enemy["name"]: enemy for enemy in RULES["enemies"]}
BONUS = RULES["economy"]["wave_bonus"]
WAVE = [0, "wave"]


def play(studio, program, *moves):
    return studio.players.results({"op": "replay"}, [{"program": program, "moves": moves}], 1)[0]


def build(tower, slot=0):
    return [0, "build", slot, tower]


def cost(tower, tier=0):
    return TOWERS[tower]["tiers"][tier]["cost"]


def studio_with(**environment):
    return Studio(Settings(environment=Environment(**environment)))


@pytest.mark.parametrize("enemy", ENEMIES)
def test_an_unopposed_enemy_walks_at_its_speed_and_takes_its_lives(studio, enemy):
    end = play(studio, straight(f"wave 1 {enemy}"), WAVE)
    assert end["lives"] == 100 - ENEMIES[enemy]["lives"]
    assert end["tick"] == 1 + -(-19000 // ENEMIES[enemy]["speed"])


def test_the_game_is_lost_with_its_last_life(studio):
    end = play(studio, straight("wave 10 normal", lives=3), WAVE)
    assert (end["won"], end["lives"]) == (False, 0)


def test_a_game_is_not_won_before_its_last_wave(studio):
    assert not play(studio, straight("wave 1 normal\nwave 1 normal"), WAVE)["won"]


def test_a_kill_pays_its_bounty_and_a_cleared_wave_its_bonus(studio):
    end = play(studio, straight("wave 1 fast"), build("archer"), WAVE)
    assert end["won"]
    assert end["gold"] == 1000 - cost("archer") + ENEMIES["fast"]["bounty"] + BONUS


def test_selling_returns_a_share_of_all_that_was_paid(studio):
    paid = cost("basic") + cost("basic", 1)
    end = play(studio, straight("wave 1 normal"), build("basic"), [0, "upgrade", 0], [0, "sell", 0])
    assert end["gold"] == 1000 - paid + paid * RULES["economy"]["sell_percent"] // 100


def test_an_upgrade_kills_what_the_first_tier_cannot(studio):
    level = straight("wave 1 normal health 150")
    assert play(studio, level, build("basic"), WAVE)["lives"] == 99
    assert play(studio, level, build("basic"), [0, "upgrade", 0], WAVE)["lives"] == 100


def test_a_tower_built_during_a_wave_fires_and_one_sold_does_not(studio):
    level = straight("wave 1 normal")
    assert play(studio, level, WAVE, [20, "build", 0, "archer"])["lives"] == 100
    assert play(studio, level, build("archer"), WAVE, [20, "sell", 0])["lives"] == 99


@pytest.mark.parametrize(
    "moves",
    [
        [build("basic"), build("basic")],
        [build("basic", 3)],
        [build("basic", -1)],
        [build("laser")],
        [build("cannon"), build("cannon", 1)],
        [[0, "upgrade", 0]],
        [[0, "sell", 0]],
        [WAVE, WAVE],
        [[5, "wave"]],
    ],
)
def test_illegal_moves_are_refused(studio, moves):
    assert not play(studio, straight("wave 1 normal\nwave 1 normal", gold=100), *moves)["legal"]


def test_a_cannon_cannot_hit_flyers_and_an_archer_can(studio):
    level = straight("wave 1 flying health 10")
    assert play(studio, level, build("cannon"), WAVE)["lives"] == 99
    assert play(studio, level, build("archer"), WAVE)["lives"] == 100


def test_one_cannon_shell_kills_a_crowd():
    with studio_with(enemy_spawn_rate=1) as studio:
        level = straight("wave 5 normal health 50")
        assert play(studio, level, build("cannon"), WAVE)["lives"] == 100
        assert play(studio, level, build("basic"), WAVE)["lives"] < 100


def test_frost_delays_an_enemy_that_it_cannot_kill(studio):
    level = straight("wave 1 normal health 9000")
    assert play(studio, level, build("basic"), WAVE)["tick"] == play(studio, level, WAVE)["tick"]
    assert play(studio, level, build("frost"), WAVE)["tick"] > play(studio, level, WAVE)["tick"] + 15


def test_armour_blunts_each_hit(studio):
    assert play(studio, straight("wave 1 normal health 60"), build("basic"), WAVE)["lives"] == 100
    assert play(studio, straight("wave 1 armoured health 48"), build("basic"), WAVE)["lives"] == 98


def test_an_archer_or_high_ground_reaches_further(studio):
    wave = "wave 1 normal health 10"
    assert play(studio, straight(wave), build("basic", 2), WAVE)["lives"] == 99
    assert play(studio, straight(wave), build("archer", 2), WAVE)["lives"] == 100
    assert play(studio, straight(wave, "height 10 3 2"), build("basic", 2), WAVE)["lives"] == 100


def test_a_resource_pays_only_with_a_tower_beside_it(studio):
    level = straight("wave 1 boss health 9000", "resource 11 4")
    beside, away = (play(studio, level, build("basic", slot), WAVE)["gold"] for slot in (2, 0))
    assert beside - away == RULES["economy"]["resource_income"]


def test_enemies_take_the_roads_in_turn_unless_given_one(studio):
    second = "road 0 5\ngo east 19"
    lives = [
        play(studio, straight(f"wave 4 normal health 10 {road}", second), build("basic"), WAVE)["lives"]
        for road in ("road 1", "", "road 2")
    ]
    assert lives == [100, 98, 96]


def test_the_state_hash_is_the_same_however_time_is_cut(studio):
    moves = studio.playtest([WINDING], [0])[0]["replay"]
    ends = [studio.replay([WINDING], [moves], stride)[0] for stride in (1, 7, None)]
    assert ends[0]["won"]
    assert ends[0] == ends[1] == ends[2]
    assert studio.replay([WINDING], [moves[:-1]])[0]["hash"] != ends[0]["hash"]


def test_environment_settings_change_play_and_the_rules_hash(studio):
    level = straight("wave 3 normal")
    usual = play(studio, level, WAVE)["tick"]
    with studio_with(max_towers=1, max_enemies=1, tower_types=["basic"]) as strict:
        assert strict.facts["rules"] != studio.facts["rules"]
        assert play(strict, level, build("basic"))["legal"]
        assert not play(strict, level, build("archer"))["legal"]
        assert not play(strict, level, build("basic"), build("basic", 1))["legal"]
        assert play(strict, level, WAVE)["tick"] > 2 * usual


def test_a_rules_file_saved_on_windows_is_the_same_rules(studio, tmp_path):
    path = tmp_path / "rules.json"
    path.write_bytes(json.dumps(RULES, indent=4).replace("\n", "\r\n").encode("utf-8-sig"))
    with studio_with(rules=str(path)) as same:
        assert same.facts["rules"] == studio.facts["rules"]


def test_a_rules_file_sets_its_own_environment_unless_settings_do(tmp_path):
    path = tmp_path / "rules.json"
    path.write_text(json.dumps({**RULES, "environment": {**RULES["environment"], "max_towers": 1}}))
    moves = build("basic"), build("basic", 1)
    with studio_with(rules=str(path)) as own, studio_with(rules=str(path), max_towers=2) as replaced:
        assert not play(own, straight("wave 1 normal"), *moves)["legal"]
        assert play(replaced, straight("wave 1 normal"), *moves)["legal"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("{\n  oops", "line 2"),
        ("[]", "must be an object"),
        (
            json.dumps(RULES).replace('"speed": 160', '"speed": 0'),
            r"enemies\[0\].speed must be a whole number",
        ),
        (json.dumps(RULES).replace('"cannon"', '"basic"'), "named only once"),
        (json.dumps(RULES).replace('"splash"', '"splosh"'), "splosh must be removed"),
    ],
)
def test_a_bad_rules_file_is_refused_with_its_place(tmp_path, text, message):
    path = tmp_path / "rules.json"
    path.write_text(text)
    with studio_with(rules=str(path)) as studio, pytest.raises(InputError, match=f"rules.json: .*{message}"):
        studio.inspect([WINDING])
