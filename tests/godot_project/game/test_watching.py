"""The view only reads, and shows what the rules do."""

import pytest
from godot_scripts import run_script
from samples import straight

from python_agent import load_settings
from python_agent.engine.bridge.client import GodotClient
from python_agent.engine.install.project import imported_project
from python_agent.paths import GODOT_PROJECT

PROGRAM = (GODOT_PROJECT / "levels/3_twin_passes.level").read_text()


@pytest.fixture(scope="module")
def moves(godot):
    """The winning replay, with a tower sold and built again in the middle of the last wave."""
    replay = godot.playtest([PROGRAM], [0])[0]["replay"]
    last = max(at for at, move in enumerate(replay) if move[1] == "wave")
    tick, (_, _, slot, tower) = replay[last][0], replay[0]
    return [*replay[: last + 1], [tick + 40, "sell", slot], [tick + 45, "build", slot, tower]]


@pytest.fixture(scope="module")
def watched(moves):
    request = {"program": PROGRAM, "moves": moves, "paces": [[1, 1 / 30], [8, 0.23]]}
    return run_script(imported_project(), "res://tests/watch_game.gd", request)


def test_a_game_watched_at_any_speed_ends_on_the_same_hash_as_flat_out(watched, moves, godot):
    flat_out = godot.replay([PROGRAM], [moves])[0]
    assert flat_out["legal"]
    assert [run["hash"] for run in watched["runs"]] == [flat_out["hash"]] * 2


def test_enemies_move_a_little_in_every_frame_between_ticks(watched):
    # It stands on its spawn for one tick, and then walks 0.16 cells a tick, which is three frames.
    assert watched["runs"][0]["strides"][3:] == pytest.approx([0.16 / 3] * 27, abs=0.002)


def test_every_enemy_is_drawn_and_every_effect_ends(watched):
    for run in watched["runs"]:
        assert (run["missing_enemies"], run["left_over"]) == (0, 0)
        assert run["most_effects"] > 0


def test_the_reach_preview_is_the_reach_that_towers_have(watched):
    assert watched["reach_mistakes"] == 0


def test_every_ability_is_seen_and_watching_changes_nothing():
    wave = "wave 3 guard, 2 shaman gap 0.3, 2 slime, 2 shade"
    program = straight(wave, "slot 4 1\nslot 15 1", gold=2000)
    towers = {0: "lightning", 3: "poison", 4: "barracks", 1: "mortar"}
    moves = [*([0, "build", *pair] for pair in towers.items()), [0, "upgrade", 0], [0, "wave"]]
    request = {"program": program, "rules": "keep", "moves": moves, "paces": [[4, 0.05]]}
    watched = run_script(imported_project(), "res://tests/watch_game.gd", request)
    [run] = watched["runs"]
    assert {"Chain", "Burn", "Shield", "Healing", "Soldier", "Split", "Hidden", "Stun"} <= run[
        "sights"
    ].keys()
    assert (run["missing_enemies"], run["left_over"], watched["reach_mistakes"], watched["alike"]) == (
        0,
        0,
        0,
        0,
    )
    with GodotClient(load_settings(None, ["environment.rules=keep"])) as godot:
        assert run["hash"] == godot.replay([program], [moves])[0]["hash"]
