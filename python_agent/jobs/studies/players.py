"""Measures panel 2 and the shipped defender: `python -m python_agent.jobs.studies.players`."""

import json
from collections import Counter
from collections.abc import Sequence
from typing import Annotated, Any

import numpy as np
import typer

from python_agent.config.schema import Environment, Settings
from python_agent.engine.bridge.client import GodotClient
from python_agent.engine.install.game import ready_project
from python_agent.paths import EXPORTS

# Training draws no seed below 0, and a defender's run ends on those from -1 down.
FIRST_SEED = -1_000_000
# The levels' strength, in percent of that at which `veteran` begins to lose lives.
STAKES = (60, 160)
SEEDS_FOR_THE_ERROR = 20


def levels_under(godot: GodotClient, is_random: bool, count: int, first_seed: int = FIRST_SEED) -> list[str]:
    """Random levels; if `is_random`, each is under random rules of its own."""
    seeds = range(first_seed, first_seed - count, -1)
    items = [{"seed": seed, "stakes": STAKES} | ({"rules": str(seed)} if is_random else {}) for seed in seeds]
    return [found["program"] for found in godot.simulators.results({"op": "drill", "version": 2}, items, 4)]


def survey_players(godot: GodotClient, programs: Sequence[str], lines: Sequence[str] = ()) -> dict[str, Any]:
    reports = godot.playtest(programs, [0] * len(programs))
    habits = godot.simulators.results({"op": "habits"}, [{"program": one, "seed": 0} for one in programs], 1)
    lost = {name: np.array([one["by_player"][name] for one in reports]) for name in godot.facts["players"]}
    recipes = np.array([min(one["recipes"].values()) for one in habits])
    favourites = Counter(max(one["spent"], key=one["spent"].get) for one in habits if one["spent"])
    missed = {line: _missed(godot, programs, line, lines) for line in lines}
    godot.use_panel(1)
    first_expert = godot.playtest(programs, [0] * len(programs), player="expert")
    godot.use_panel(2)
    return {
        "levels": len(programs),
        "lives_lost_share": {name: shares.mean() for name, shares in lost.items()},
        "panel_1_expert": np.mean([one["lives_lost_share"] for one in first_expert]),
        "idle_gold": {name: np.mean([one["idle"][name] for one in habits]) for name in lost},
        "best_recipe": recipes.mean(),
        "recipe_beats_expert": np.mean(recipes < lost["expert"] - 1e-6),
        "most_bought_line": dict(favourites.most_common()),
        "levels_that_need_the_line": missed,
        "mean_games": np.mean([one["games"] for one in reports]),
        "largest_error": max(one["difficulty_error"] for one in reports),
    }


def _missed(godot: GodotClient, programs: Sequence[str], line: str, lines: Sequence[str]) -> int:
    """On how many levels `expert` loses a tenth of its lives more when it may not build this line."""
    others = ", ".join(other for other in lines if other != line)
    losses = [
        [one["lives_lost_share"] for one in godot.playtest(levels, [0] * len(programs), 4, "expert")]
        for levels in (programs, [f"{program}towers {others}\n" for program in programs])
    ]
    return int((np.diff(losses, axis=0) >= 0.1).sum())


def survey_error(godot: GodotClient, programs: Sequence[str]) -> dict[str, Any]:
    """The reported standard error beside the spread of the difficulty over seeds, as root mean squares."""
    runs = [godot.playtest(programs, [seed] * len(programs)) for seed in range(SEEDS_FOR_THE_ERROR)]
    spreads = np.array([[one["difficulty"] for one in run] for run in runs]).std(axis=0, ddof=1)
    errors = np.array([[one["difficulty_error"] for one in run] for run in runs])
    return {
        "levels": len(programs),
        "reported": np.sqrt(np.mean(errors**2)),
        "over_seeds": np.sqrt(np.mean(spreads**2)),
        "largest_reported": errors.max(),
    }


def survey_defender(godot: GodotClient, programs: Sequence[str]) -> dict[str, Any]:
    """The shipped defender runs inside Godot, at one pass of its network for each move."""
    own = [one["lives_lost_share"] for one in godot.policy_playtest(programs, EXPORTS / "defender.onnx")]
    veteran = [
        one["lives_lost_share"] for one in godot.playtest(programs, [0] * len(programs), 20, "veteran")
    ]
    error = np.subtract(own, veteran).std(ddof=1) / len(own) ** 0.5
    return {"lives_lost_share": np.mean(own), "veteran": np.mean(veteran), "difference_standard_error": error}


def main(
    games: Annotated[
        list[str] | None, typer.Argument(help="Rules, or `random`; else classic, keep, random.")
    ] = None,
    levels: Annotated[int, typer.Option(min=10)] = 200,
    seed: Annotated[int, typer.Option(help="The first level's; the others count down.")] = FIRST_SEED,
) -> None:
    ready_project()
    found = {}
    for game in games or ("classic", "keep", "random"):
        with GodotClient(
            Settings(environment=Environment(rules=None if game == "random" else game))
        ) as godot:
            programs = levels_under(godot, game == "random", levels, seed)
            lines = [one["name"] for one in godot.rules()["rules"]["towers"] if not one["upgrade_of"]]
            found[game] = {
                "players": survey_players(godot, programs, lines if game != "random" and lines[1:] else ()),
                "error": survey_error(godot, programs[: levels // 10]),
                "defender": survey_defender(godot, programs),
            }
    print(json.dumps(json.loads(json.dumps(found), parse_float=lambda text: round(float(text), 4)), indent=2))


if __name__ == "__main__":
    typer.run(main)
