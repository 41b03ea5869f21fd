"""Each ability against a figure worked out by hand, in the specification and in the core.

An enemy of speed 1 appears at tick 1 in mid cell 0, enters cell 10 at tick 96, and leaks at tick 191.
Slot 0 is beside cell 10. A tower that reaches everywhere fires at ticks 1, 11, 21 and so on.
"""

import json

import pytest
from samples import straight

from python_agent.config.schema import Environment, Settings
from python_agent.engine.bridge.client import GodotClient

ONCE = {"reload": 600}
AT_CELL_10 = {"reach": 1, **ONCE}
TOWERS = {
    "gun": {"damage": 10},
    "wand": {"upgrade_of": "gun", "cost": 7, "damage_type": "magic"},
    "quick": {"upgrade_of": "gun", "cost": 9, "reload": 0.25},
    "very_quick": {"damage": 1, "reload": 0.02},
    "torch": {"burn": 7, "burn_seconds": 2.05, **ONCE},
    "match": {"burn": 1, "burn_seconds": 100, **ONCE},
    "glue": {"slow": 0.5, "slow_seconds": 3.05, **ONCE},
    "dew": {"slow": 0.1, "slow_seconds": 100, **ONCE},
    "hammer": {"stun_seconds": 2, **ONCE},
    "jail": {"stun_seconds": 600},
    "fan": {"knockback": 3, **AT_CELL_10},
    "bomb": {"damage": 100, "splash": 1, **AT_CELL_10},
    "coil": {"damage": 80, "chain": 2, "chain_reach": 1, "chain_falloff": 0.5, **AT_CELL_10},
    "flag": {"boost_damage": 1, "reach": 1},
    "drum": {"boost_rate": 1, "reach": 1},
    "eye": {"detects": True},
    "low": {"damage": 10, "hits": "ground"},
    "flak": {"damage": 10, "hits": "air"},
    "mortar": {"damage": 1, "reload": 0.1, "min_reach": 3},
    "wall": {"blockers": 1, "blocker_health": 30, "blocker_respawn": 5},
    "old_wall": {"blockers": 1, "blocker_health": 30, "blocker_respawn": 60},
    "fort": {"blockers": 1, "damage": 10},
    "mint": {"income": 35},
    **{
        aim: {"aim": aim, "damage": 100, **ONCE}
        for aim in ("first", "last", "strongest", "weakest", "nearest")
    },
}
ENEMIES = {
    "plain": {},
    "stout": {"health": 95},
    "knight": {"armour": 4},
    "witch": {"takes": {"magic": 0.5}},
    "shielded": {"shield": 20},
    "charged": {"shield": 20, "shield_regen": 5},
    "troll": {"regen": 6},
    "straw": {"health": 14, "armour": 50},
    "wood": {"health": 14.5},
    "stone": {"immune": "slow stun knockback burn block", "health": 14},
    "ghost": {"hidden": True},
    "bird": {"flying": True},
    "just_weak": {"health": 140},
    "just_strong": {"health": 141},
    "nurse": {"health": 40, "heal": 4, "heal_reach": 50, "gap": 0},
    "mother": {"health": 10, "splits_into": "child", "split_count": 3, "bounty": 5},
    "child": {"health": 10, "bounty": 1},
    "titan": {"health": 1e11, "shield": 1e11, "bounty": 10**9},
    **{
        name: {"health": health, "lives": 2**at, "gap": 2}
        for at, (name, health) in enumerate(zip("abcde", (20, 30, 20, 10, 25), strict=True))
    },
}
IN_A_ROW = "1 a, 1 b, 1 c, 1 d, 1 e"


@pytest.fixture(scope="module")
def played(tmp_path_factory):
    path = tmp_path_factory.mktemp("abilities") / "rules.json"
    towers = [{"name": name, "cost": 100, "reach": 50} | tower for name, tower in TOWERS.items()]
    enemies = [{"name": name, "health": 35, "speed": 1, "attack": 10} | one for name, one in ENEMIES.items()]
    economy = {"wave_bonus": 20, "interest": 0.1, "sell_share": 0.6}
    path.write_text(json.dumps({"format": 2, "economy": economy, "towers": towers, "enemies": enemies}))
    with GodotClient(Settings(environment=Environment(rules=str(path)))) as godot:

        def play(program, moves):
            item = {"program": program, "moves": moves}
            core, specification = godot.simulators.results({"op": "replay"}, [item, item | {"stride": 7}], 2)
            assert core == specification
            return core

        yield play


def built(towers):
    moves = []
    for slot, name in enumerate(towers.split()):
        parent = TOWERS[name].get("upgrade_of")
        moves += [[0, "build", slot, parent or name], *[[0, "upgrade", slot, name]] * bool(parent)]
    return [*moves, [0, "wave"]]


@pytest.mark.parametrize(
    ("towers", "wave", "last_tick", "lives_lost", "why"),
    [
        ("", "1 plain", 191, 1, "19 cells at 1 a second"),
        ("gun", "1 plain", 31, 0, "four shots of 10 for 35"),
        ("quick", "1 stout", 24, 0, "the tenth shot is due 2.25 s after the first"),
        ("very_quick", "1 stout", 20, 0, "the 95th shot is due 1.88 s after the first"),
        ("gun", "1 knight", 51, 0, "six shots of 10 - 4"),
        ("wand", "1 witch", 61, 0, "seven shots of half"),
        ("gun", "1 witch", 31, 0, "another type is taken in full"),
        ("gun", "1 shielded", 51, 0, "six shots for 35 + 20"),
        ("gun", "1 charged", 91, 0, "three shots empty the shield, then seven take 5 each"),
        ("gun", "1 troll", 71, 0, "25, 21, 17, 13, 9, 5, 1, dead"),
        ("gun", "1 plain health 200", 61, 0, "seven shots for 70"),
        ("torch", "1 straw", 21, 0, "2 s of 7, through armour"),
        ("torch", "1 wood", 191, 1, "2.05 s of 7 is 14.35"),
        ("torch match", "1 straw", 21, 0, "the weaker burn is ignored"),
        ("glue", "1 plain", 207, 1, "half of 3.05 s is lost"),
        ("glue dew", "1 plain", 207, 1, "the weaker slow is ignored"),
        ("hammer", "1 plain", 211, 1, "2 s are lost"),
        ("fan", "1 plain", 221, 1, "3 cells are walked again"),
        ("glue hammer torch", "1 stone", 191, 1, "it is immune"),
        ("fan wall", "1 stone", 191, 1, "it is immune"),
        ("bomb", "3 plain", 211, 1, "cells 10 and 9 are hit, and cell 8 is not"),
        ("coil", "4 plain", 221, 2, "80 and 40 kill, and 20 does not"),
        ("gun flag", "1 plain", 11, 0, "two shots of 20"),
        ("gun drum", "1 plain", 16, 0, "four shots, half a second apart"),
        ("gun eye flag", "1 plain", 31, 0, "the flag is two cells away"),
        ("gun", "1 ghost", 191, 1, "nothing sees it"),
        ("gun eye", "1 ghost", 31, 0, "another tower shows it"),
        ("low", "1 bird", 191, 1, "it flies"),
        ("flak", "1 bird, 1 plain", 201, 1, "only the bird is hit"),
        ("mortar", "1 just_weak", 190, 0, "190 ticks, less 50 on the five nearest cells"),
        ("mortar", "1 just_strong", 191, 1, "140 hits are one too few"),
        ("gun", "1 plain gap 0, 1 nurse", 91, 0, "25, 19, 13, 7, 1, dead; then four shots for the nurse"),
        ("gun", "1 mother", 31, 0, "one shot, then three"),
        ("wall", "1 plain", 220, 1, "the soldier takes its 30th blow 29 ticks after its first"),
        ("wall", "2 plain gap 10", 320, 2, "the soldier is back for the second"),
        ("old_wall", "2 plain gap 10", 291, 2, "the soldier is still away"),
        ("wall", "2 plain", 220, 2, "it holds only one"),
        ("wall", "1 bird", 191, 1, "a flyer is not held"),
        ("fort", "1 plain", 126, 0, "four blows from tick 96"),
        (
            "",
            "2 plain gap 0.25, 1 plain delay 3",
            226,
            3,
            "the third appears 0.25 + 0.25 + 3 s after the first",
        ),
    ],
)
def test_a_wave_ends_when_it_should(played, towers, wave, last_tick, lives_lost, why):
    game = played(straight(f"wave {wave}"), built(towers))
    assert (game["tick"], 100 - game["lives"]) == (last_tick, lives_lost), why


@pytest.mark.parametrize(
    ("aim", "lives"), [("first", 1), ("strongest", 2), ("nearest", 4), ("weakest", 8), ("last", 16)]
)
def test_a_tower_built_during_a_wave_takes_the_enemy_that_it_aims_at(played, aim, lives):
    game = played(straight(f"wave {IN_A_ROW}"), [[0, "wave"], [140, "build", 0, aim]])
    assert 100 - game["lives"] == 31 - lives


def test_gold_comes_from_bounties_interest_the_bonus_income_and_sales(played):
    moves = [[0, "build", 2, "gun"], [0, "upgrade", 2, "quick"], [0, "sell", 2], *built("gun mint")]
    in_hand = 1000 - 109 + 65 - 200 + 5 + 3
    assert played(straight("wave 1 mother"), moves)["gold"] == in_hand + 76 + 20 + 35


def test_a_level_allows_only_its_own_lines_and_an_upgrade_only_its_own_branches(played):
    program = straight("wave 1 plain", "towers gun, mint")
    assert played(program, built("wand mint"))["legal"]
    assert not played(program, built("bomb"))["legal"]
    assert not played(program, [[0, "build", 0, "mint"], [0, "upgrade", 0, "wand"]])["legal"]


def test_an_enemy_that_is_held_for_ever_walks_on_in_the_end(played):
    # It would have arrived at tick 191. The last stun is given at tick 1381, just within 120 s of that.
    assert played(straight("wave 1 plain"), built("jail"))["tick"] == 1381 + 6000 + 190


def test_huge_health_and_gold_do_not_overflow(played):
    program = straight("wave 1 titan health 100000\n" * 200 + "strength 100000", gold=10**6, lives=10000)
    moves = built("gun")[:-1] + [[191 * wave, "wave"] for wave in range(200)]
    game = played(program, moves)
    assert game["lives"] == 10000 - 200
    assert game["gold"] == pytest.approx((10**6 - 100 + 200) * 1.1**200, rel=1e-4)
