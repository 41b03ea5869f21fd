from pathlib import Path

import numpy as np
from godot_scripts import run_script

MAP = "size 9x7\nroad 0 2\ngo east 7\ngo south 2\ngo west 6\n" + "".join(f"slot {x} 3\n" for x in range(1, 7))
MAP = MAP.replace("slot 1 3", "slot 3 5")
WAVES = "wave 3 normal\nwave 4 fast\nwave 5 normal\nwave 6 armoured\n"
WAVES += "wave 7 fast\nwave 8 normal\nwave 9 fast\nwave 2 boss\n"
PLAYTEST = {
    "winnable": True,
    "unreal": [],
    "difficulty": 0.5,
    "pressure": [0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9],
    "per_wave": [0.025, 0.025, 0.06, 0.065, 0.025, 0, 0.1, 0.2],
    "cheap_wins": [],
}
CHEAP = {"cheap_wins": [{"text": "only archer"}]}


def case(flaws, program=MAP + WAVES, waived=(), brief=None, **played):
    asked = {"difficulty": 0.5, "waves": 8, **(brief or {})}
    return [list(flaws), list(waived)], {"program": program, "brief": asked, "playtest": PLAYTEST | played}


def test_each_condition_fails_just_beyond_its_limit(their_project):
    cases = [
        case([]),
        case([], difficulty=0.55),
        case(["difficulty"], difficulty=0.551),
        case(["winnable"], winnable=False),
        # The squared differences of rank come to 16, and then to 18, of a limit of 16.8.
        case([], pressure=[3, 2, 1, 4, 7, 6, 5, 8]),
        case(["curve"], pressure=[4, 2, 3, 1, 5, 6, 7, 8]),
        case([], pressure=[1, 2, 3, 4, 5, 6, 7, None]),
        case(["curve"], pressure=[1] * 8),
        case(["losses"], per_wave=[0.03, 0.025, 0, 0, 0, 0, 0.2, 0.245]),
        case(["losses"], per_wave=[0, 0, 0.09, 0.09, 0, 0, 0.1, 0.22]),
        case(
            [],
            waived=["losses"],
            brief={"pacing": [9, 1]},
            pressure=[8, 7, 6, 5, 4, 3, 2, 1],
            per_wave=[0.5] + [0] * 7,
        ),
        case(["opening"], MAP + WAVES.replace("3 normal", "3 normal, 1 boss")),
        case([], MAP + WAVES.replace("3 normal", "3 normal, 1 fast")),
        case(["newcomers"], MAP + WAVES.replace("4 fast", "4 fast, 1 flying")),
        case(["repeats"], MAP + WAVES.replace("9 fast", "8 normal health 150")),
        case(["cheap_win"], **CHEAP),
        case([], difficulty=0.49, **CHEAP),
        case([], MAP + "towers archer\n" + WAVES, **CHEAP),
        case(["border"], MAP.replace("go west 6", "go west 7\ngo south 1") + WAVES),
        case(["gaps"], MAP.replace("9x7", "9x10") + WAVES),
        case(["dead_lines"], MAP + "resource 8 0\n" + WAVES),
        case(["hidden_slots"], MAP + "trees 3 6 0\n" + WAVES),
        case([], MAP + "trees 2 5 0\n" + WAVES),
        case(["road_length"], brief={"road_length": 19}),
    ]
    found = run_script(
        their_project, Path(__file__).with_name("judge_levels.gd"), [item for _, item in cases]
    )
    assert found == [expected for expected, _ in cases]


def test_the_writer_foretells_the_confirmed_difficulty_of_hard_levels(godot):
    """Without the real expert's games at the climax, the errors spread by 0.04."""
    orders = [{"size": [10, 10], "difficulty": 0.75, "tries": 1, "seed": seed} for seed in range(48)]
    made = godot.design({}, orders, records=True)
    errors = [one["playtest"]["difficulty"] - one["record"]["difficulty"] for one in made]
    assert abs(np.mean(errors)) < 0.012
    assert np.std(errors) < 0.036
