"""Holds the core to the specification: `python -m python_agent.jobs.studies.twins`.

Both play the same random moves, during waves too, and their state hashes are compared after each.
"""

import json
from typing import Annotated, Any

import typer

from python_agent.engine.bridge.client import GodotClient

GAMES_ON_A_LEVEL = 5


def compare_twins(godot: GodotClient, rule_sets: int, levels: int, first_seed: int = 0) -> dict[str, Any]:
    """Half of the rule sets are wild: any abilities together, at any size up to their limits."""
    items = [
        {
            "rules": f"{'wild ' * (rules % 2)}{rules}",
            "seed": rules * levels + level,
            "games": GAMES_ON_A_LEVEL,
        }
        for rules in range(first_seed, first_seed + rule_sets)
        for level in range(levels)
    ]
    results = godot.simulators.results({"op": "twins"}, items, 2)
    totals = {name: sum(result[name] for result in results) for name in ("games", "waves", "hashes")}
    return {"rule_sets": rule_sets, **totals, "parted": [result for result in results if "parted" in result]}


def main(
    rule_sets: Annotated[int, typer.Option(min=1)] = 200,
    levels: Annotated[
        int, typer.Option(min=1, help=f"For each rule set; each has {GAMES_ON_A_LEVEL} games.")
    ] = 10,
    seed: int = 0,
) -> None:
    with GodotClient() as godot:
        found = compare_twins(godot, rule_sets, levels, seed)
    print(json.dumps(found, indent=2))
    raise typer.Exit(bool(found["parted"]))


if __name__ == "__main__":
    typer.run(main)
