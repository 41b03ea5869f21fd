"""`towerforge bench`."""

import importlib
import json
import sys
from collections.abc import Mapping
from contextlib import redirect_stdout
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from python_agent.errors import InputError, TowerforgeError
from python_agent.frontends.cli.options import Overrides, Rules, settings_from

if TYPE_CHECKING:
    from python_agent.jobs.bench.measuring import Result
    from python_agent.jobs.bench.saved import Change

USUAL = ("simulation", "bridge", "rendering", "scoring")
NAMES = (*USUAL, "training", "learner", "environment", "scaling", "endurance", "fast_paths")


def bench(
    names: Annotated[
        list[str] | None,
        typer.Argument(metavar="[NAME...]", help=f"Any of {', '.join(NAMES)}; by default the first four."),
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON object, by benchmark.")] = False,
    save: Annotated[Path | None, typer.Option(help="Also write the result to this file.")] = None,
    compare: Annotated[Path | None, typer.Option(help="A saved result; a regression exits 1.")] = None,
    tolerance: Annotated[float, typer.Option(help="The share of speed that may be lost.")] = 0.2,
    repeats: Annotated[int, typer.Option(min=1, max=100, help="Turns that each median is taken of.")] = 5,
    config: Annotated[str | None, typer.Option(help="A profile or a settings file.")] = None,
    overrides: Overrides = None,
    rules: Rules = None,
) -> None:
    """Measure speed beside the stock tools, on the same work."""
    from python_agent.config.keys import choice_advice

    chosen = list(dict.fromkeys(name.lower() for name in names or USUAL))
    for name in chosen:
        if name not in NAMES:
            raise InputError(f"there is no benchmark '{name}'; {choice_advice(name, NAMES)}")
    if (rules or "classic").lower() != "classic":
        raise InputError(
            f"--rules {rules}: the benchmarks have stored work under classic and keep; leave it out"
        )
    if not 0 <= tolerance < 1:
        raise InputError(f"--tolerance {tolerance}: give a share from 0 up to 1")

    from python_agent.jobs.bench import saved
    from python_agent.jobs.bench.measuring import plan_for

    plan = plan_for(settings_from(config, overrides), repeats)
    earlier = saved.load(compare) if compare else None
    if earlier is not None and not earlier.results.keys() & set(chosen):
        raise InputError(f"{compare}: it has none of these benchmarks, only: {', '.join(earlier.results)}")
    if save is not None:
        saved.check_writable(save)
    results = {}
    with redirect_stdout(sys.stderr):
        for name in chosen:
            print(f"measuring: {name}")
            results[name] = importlib.import_module(f"python_agent.jobs.bench.{name}").measure(plan)
    changes = saved.changes(earlier, results, tolerance) if earlier else {}
    print(_as_json(results, changes) if as_json else _table(dict(saved.rows(results)), changes))
    if save is not None:
        saved.save(save, results)
    if slower := [name for name, change in changes.items() if change.regression]:
        raise TowerforgeError(f"slower than {compare} by more than {tolerance:.0%}: {', '.join(slower)}")


def _as_json(results: Mapping[str, "Result"], changes: Mapping[str, "Change"]) -> str:
    found = {name: result.to_json() for name, result in results.items()}
    for row, change in changes.items():
        name, _, variant = row.partition(".")
        (found[name]["also"][variant] if variant else found[name])["compared"] = asdict(change)
    return json.dumps(found)


def _table(rows: Mapping[str, "Result"], changes: Mapping[str, "Change"]) -> str:
    lines = [f"{'':28}{'ours':>9}{'baseline':>10}  {'unit':12}{'ratio':>7}{'target':>8}"]
    for name, row in rows.items():
        bound = ">" if row.is_bound else ""
        line = f"{name:28}{row.ours:9.{_decimals(row.ours)}f}"
        line += f"{bound + f'{row.baseline:.{_decimals(row.baseline)}f}':>10}  {row.unit:12}"
        line += (
            f"{f'{bound}{row.ratio:.{1 + (row.ratio < 1)}f}x':>7}{f'{row.target}x' if row.target else '':>8}"
        )
        notes = ["under its target"] if row.target and row.ratio < row.target else []
        if use := row.details.get("gpu_utilisation"):
            notes.append(f"GPU {use['eager']:.0%} busy, {use['compiled']:.0%} compiled")
        if change := changes.get(name):
            flag = " REGRESSION" if change.regression else ""
            notes.append(f"{change.of} {change.speed - 1:+.0%} on saved{flag}")
        lines.append(f"{line}  {', '.join(notes)}".rstrip())
    return "\n".join(lines)


def _decimals(value: float) -> int:
    return 0 if value >= 100 else 1 if value >= 10 else 2
