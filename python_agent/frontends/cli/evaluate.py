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
    "verdict": "verdict (1 is the old)",
    "handed_in": "tries that gave a level",
    "winnable": "  of those, winnable",
    "real_game": "  a real game",
    "on_brief": "  on brief",
    "paced": "  paced",
    "well_laid_out": "  well laid out",
    "no_cheap_win": "  no cheap win",
    "distinct": "  distinct",
    "usable_share": "usable share of tries",
    "search_waves_per_usable": "search waves for each",
    "coverage": "coverage",
    "usable_per_game": "usable levels a game",
    "usable_per_second": "usable levels a second",
    "tries": "tries",
    "games": "games",
}


def evaluate(
    policy: Policy = None,
    games: Annotated[
        int, typer.Option(min=30, max=10**7, help="Simulated games for each method of the old verdict.")
    ] = 6000,
    methods: Annotated[
        str,
        typer.Option(
            metavar="A,B",
            help="Only the designer and these: imitation, scripted, random, bisection, evolution.",
        ),
    ] = "",
    repeats: Annotated[
        int, typer.Option(min=1, max=100, metavar="N", help="Try each brief with N seeds.")
    ] = 1,
    random_rules: Annotated[
        bool,
        typer.Option("--random-rules", help="Give each brief rules of its own that training never drew."),
    ] = False,
    seed: Seed = 0,
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON object, by method.")] = False,
    config: RulesConfig = None,
    overrides: Overrides = None,
    rules: Rules = None,
) -> None:
    """Measure a designer on the held-out briefs, beside a script and its own warm start."""
    from python_agent.jobs.evaluation import evaluating

    found = evaluating.evaluate(
        settings_from(config, overrides, rules=rules),
        policy or EXPORTS / "designer.onnx",
        games,
        seed,
        lambda step: print(f"measuring: {step}", file=sys.stderr),
        methods.lower().replace(",", " ").split(),
        repeats,
        random_rules,
    )
    print(json.dumps(found) if as_json else _described(found))


def _described(found: dict[str, Any]) -> str:
    lines = [" " * 24 + "".join(f"{name:>11}" for name in found)]
    lines += [
        f"{title:24}" + "".join(f"{_shown(one.get(key)):>11}" for one in found.values())
        for key, title in ROWS.items()
    ]
    designer = found["designer"]
    lines += [""] + [
        f"Usable share over {name}: {gain['gain']:+.3f}, with a standard error of {gain['error']:.3f}"
        for name, gain in designer.get("gain_over", {}).items()
    ]
    if held_out := designer.get("held_out"):
        lines += [
            f"Usable share of {held_out['briefs']} held-out briefs, one try: {held_out['usable_share']:.3f}",
            *(
                f"  by {name[3:]}: {_listed(shares)}"
                for name, shares in held_out.items()
                if name.startswith("by_")
            ),
            f"Road overlap on unseen sketches: {_listed(designer['sketches'])}",
            *(
                f"After a miss, {way.replace('_', ' ')}: {_listed(cost)}"
                for way, cost in (designer["after_a_miss"] or {}).items()
            ),
        ]
    lines.append(f"Usable levels that pay back its training, in {_listed(designer['payback'])}")
    return "\n".join(lines)


def _listed(figures: dict[str, float | None]) -> str:
    return ", ".join(f"{name.replace('_', ' ')} {_shown(value)}" for name, value in figures.items())


def _shown(value: float | None) -> str:
    return "none" if value is None else f"{value:.0f}" if value >= 100 else f"{value:.3g}"
