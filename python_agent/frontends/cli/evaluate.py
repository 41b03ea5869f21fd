"""`towerforge evaluate`."""

import json
import sys
from typing import Annotated, Any

import typer

from python_agent.frontends.cli.options import (
    Overrides,
    Policy,
    Rules,
    RulesConfig,
    Seed,
    settings_from,
)
from python_agent.paths import EXPORTS

ROWS = {
    "handed_in": "tries that gave a level",
    "winnable": "  of those, winnable",
    "real_game": "  a real game",
    "on_brief": "  on brief",
    "distinct": "  distinct",
    "usable_share": "usable share of tries",
    "coverage": "coverage",
    "usable_per_game": "usable levels a game",
    "usable_per_second": "usable levels a second",
    "tries": "tries",
    "games": "games",
}


def evaluate(
    policy: Policy = None,
    games: Annotated[int, typer.Option(min=30, max=10**7, help="Simulated games for each method.")] = 6000,
    seed: Seed = 0,
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON object, by method.")] = False,
    config: RulesConfig = None,
    overrides: Overrides = None,
    rules: Rules = None,
) -> None:
    """Measure a designer on the held-out briefs, beside three kinds of search."""
    from python_agent.jobs.evaluation import evaluating

    found = evaluating.evaluate(
        settings_from(config, overrides, rules=rules),
        policy or EXPORTS / "designer.onnx",
        games,
        seed,
        lambda step: print(f"measuring: {step}", file=sys.stderr),
    )
    print(json.dumps(found) if as_json else _described(found))


def _described(found: dict[str, Any]) -> str:
    lines = [" " * 24 + "".join(f"{name:>11}" for name in found)]
    lines += [
        f"{title:24}" + "".join(f"{_shown(one[key]):>11}" for one in found.values())
        for key, title in ROWS.items()
    ]
    designer, held_out = found["designer"], found["designer"]["held_out"]
    lines += [
        "",
        f"Usable share of {held_out['briefs']} held-out briefs, one try: {held_out['usable_share']:.3f}",
        *(f"  by {name}: {_listed(held_out[f'by_{name}'])}" for name in ("difficulty", "size", "roads")),
        f"Road overlap on unseen sketches: {_listed(designer['sketches'])}",
        *(
            f"After a miss, {way.replace('_', ' ')}: {_listed(cost)}"
            for way, cost in (designer["after_a_miss"] or {}).items()
        ),
        f"Usable levels that pay back its training, in {_listed(designer['payback'])}",
    ]
    return "\n".join(lines)


def _listed(figures: dict[str, float | None]) -> str:
    return ", ".join(f"{name.replace('_', ' ')} {_shown(value)}" for name, value in figures.items())


def _shown(value: float | None) -> str:
    return "none" if value is None else str(value) if isinstance(value, int) else f"{value:.3g}"
