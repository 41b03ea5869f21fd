import json

import pytest
from samples import WINDING, straight

from python_agent.config.schema import Environment, Settings
from python_agent.engine.bridge.client import GodotClient
from python_agent.errors import InputError
from python_agent.paths import GODOT_PROJECT

RULES = json.loads((GODOT_PROJECT / "addons/towerforge/rules/rules.json").read_text())
TOWERS = {tower["name"]: tower for tower in RULES["towers"]}
ENEMIES = {enemy["name"]: enemy for enemy in RULES["enemies"]}
BONUS = RULES["economy"]["wave_bonus"]
WAVE = [0, "wave"]


def play(godot, program, *moves):
    return godot.simulators.results({"op": "replay"}, [{"program": program, "moves": moves}], 1)[0]


def build(tower, slot=0):
    return [0, "build", slot, tower]


def cost(tower, tier=0):
    return TOWERS[tower]["tiers"][tier]["cost"]


def godot_with(**environment):
    return GodotClient(Settings(environment=Environment(**environment)))


@pytest.mark.parametrize("enemy", ENEMIES)
def test_an_unopposed_enemy_walks_at_its_speed_and_takes_its_lives(godot, enemy):
    end = play(godot, straight(f"wave 1 {enemy}"), WAVE)
    assert end["lives"] == 100 - ENEMIES[enemy]["lives"]
    assert end["tick"] == 1 + -(-19000 // ENEMIES[enemy]["speed"])


def test_the_game_is_lost_with_its_last_life(godot):
    end = play(godot, straight("wave 10 normal", lives=3), WAVE)
    assert (end["won"], end["lives"]) == (False, 0)


def test_a_game_is_not_won_before_its_last_wave(godot):
    assert not play(godot, straight("wave 1 normal\nwave 1 normal"), WAVE)["won"]


def test_a_kill_pays_its_bounty_and_a_cleared_wave_its_bonus(godot):
    end = play(godot, straight("wave 1 fast"), build("archer"), WAVE)
    assert end["won"]
    assert end["gold"] == 1000 - cost("archer") + ENEMIES["fast"]["bounty"] + BONUS


def test_selling_returns_a_share_of_all_that_was_paid(godot):
    paid = cost("basic") + cost("basic", 1)
    end = play(godot, straight("wave 1 normal"), build("basic"), [0, "upgrade", 0], [0, "sell", 0])
    assert end["gold"] == 1000 - paid + paid * RULES["economy"]["sell_percent"] // 100


def test_an_upgrade_kills_what_the_first_tier_cannot(godot):
    level = straight("wave 1 normal health 150")
    assert play(godot, level, build("basic"), WAVE)["lives"] == 99
    assert play(godot, level, build("basic"), [0, "upgrade", 0], WAVE)["lives"] == 100


def test_a_tower_built_during_a_wave_fires_and_one_sold_does_not(godot):
    level = straight("wave 1 normal")
    assert play(godot, level, WAVE, [20, "build", 0, "archer"])["lives"] == 100
    assert play(godot, level, build("archer"), WAVE, [20, "sell", 0])["lives"] == 99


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
def test_illegal_moves_are_refused(godot, moves):
    assert not play(godot, straight("wave 1 normal\nwave 1 normal", gold=100), *moves)["legal"]


def test_a_cannon_cannot_hit_flyers_and_an_archer_can(godot):
    level = straight("wave 1 flying health 10")
    assert play(godot, level, build("cannon"), WAVE)["lives"] == 99
    assert play(godot, level, build("archer"), WAVE)["lives"] == 100


def test_one_cannon_shell_kills_a_crowd():
    with godot_with(enemy_spawn_rate=1) as godot:
        level = straight("wave 5 normal health 50")
        assert play(godot, level, build("cannon"), WAVE)["lives"] == 100
        assert play(godot, level, build("basic"), WAVE)["lives"] < 100


def test_frost_delays_an_enemy_that_it_cannot_kill(godot):
    level = straight("wave 1 normal health 9000")
    assert play(godot, level, build("basic"), WAVE)["tick"] == play(godot, level, WAVE)["tick"]
    assert play(godot, level, build("frost"), WAVE)["tick"] > play(godot, level, WAVE)["tick"] + 15


def test_armour_blunts_each_hit(godot):
    assert play(godot, straight("wave 1 normal health 60"), build("basic"), WAVE)["lives"] == 100
    assert play(godot, straight("wave 1 armoured health 48"), build("basic"), WAVE)["lives"] == 98


def test_an_archer_or_high_ground_reaches_further(godot):
    wave = "wave 1 normal health 10"
    assert play(godot, straight(wave), build("basic", 2), WAVE)["lives"] == 99
    assert play(godot, straight(wave), build("archer", 2), WAVE)["lives"] == 100
    assert play(godot, straight(wave, "height 10 3 2"), build("basic", 2), WAVE)["lives"] == 100


def test_a_resource_pays_only_with_a_tower_beside_it(godot):
    level = straight("wave 1 boss health 9000", "resource 11 4")
    beside, away = (play(godot, level, build("basic", slot), WAVE)["gold"] for slot in (2, 0))
    assert beside - away == RULES["economy"]["resource_income"]


def test_enemies_take_the_roads_in_turn_unless_given_one(godot):
    second = "road 0 5\ngo east 19"
    lives = [
        play(godot, straight(f"wave 4 normal health 10 {road}", second), build("basic"), WAVE)["lives"]
        for road in ("road 1", "", "road 2")
    ]
    assert lives == [100, 98, 96]


def test_the_state_hash_is_the_same_however_time_is_cut(godot):
    moves = godot.playtest([WINDING], [0])[0]["replay"]
    ends = [godot.replay([WINDING], [moves], stride)[0] for stride in (1, 7, None)]
    assert ends[0]["won"]
    assert ends[0] == ends[1] == ends[2]
    assert godot.replay([WINDING], [moves[:-1]])[0]["hash"] != ends[0]["hash"]


def test_environment_settings_change_play_and_the_rules_hash(godot):
    level = straight("wave 3 normal")
    usual = play(godot, level, WAVE)["tick"]
    with godot_with(max_towers=1, max_enemies=1, tower_types=["basic"]) as strict:
        assert strict.facts["rules"] != godot.facts["rules"]
        assert play(strict, level, build("basic"))["legal"]
        assert not play(strict, level, build("archer"))["legal"]
        assert not play(strict, level, build("basic"), build("basic", 1))["legal"]
        assert play(strict, level, WAVE)["tick"] > 2 * usual


def test_a_rules_file_saved_on_windows_is_the_same_rules(godot, tmp_path):
    path = tmp_path / "rules.json"
    path.write_bytes(json.dumps(RULES, indent=4).replace("\n", "\r\n").encode("utf-8-sig"))
    with godot_with(rules=str(path)) as same:
        assert same.facts["rules"] == godot.facts["rules"]


def test_a_rules_file_sets_its_own_environment_unless_settings_do(tmp_path):
    path = tmp_path / "rules.json"
    path.write_text(json.dumps({**RULES, "environment": {**RULES["environment"], "max_towers": 1}}))
    moves = build("basic"), build("basic", 1)
    with godot_with(rules=str(path)) as own, godot_with(rules=str(path), max_towers=2) as replaced:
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
    with godot_with(rules=str(path)) as godot, pytest.raises(InputError, match=f"rules.json: .*{message}"):
        godot.inspect([WINDING])
