"""`towerforge explain`, `balance` and `retune`."""

import json
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any

import typer

from python_agent.errors import TowerforgeError
from python_agent.frontends.cli.options import (
    Force,
    Formats,
    Overrides,
    Packs,
    Rules,
    RulesConfig,
    Seed,
    settings_from,
)

Levels = Annotated[list[Path], typer.Argument(metavar="LEVEL...", help="Level programs, or folders of them.")]
Page = Annotated[
    Path | None, typer.Option(metavar="DIR", help="A folder for the JSON and a page of pictures.")
]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON.")]
FINDINGS = {
    "never_worth_buying": "never worth buying",
    "win_alone": "win alone",
    "never_threaten": "never threaten",
}


def explain(
    levels: Levels,
    as_json: AsJson = False,
    out: Page = None,
    seed: Seed = 0,
    config: RulesConfig = None,
    overrides: Overrides = None,
    rules: Rules = None,
    packs: Packs = None,
) -> None:
    """Say why levels are as hard as they are, and what some changes would do."""
    from python_agent.engine.bridge.launching import head_start

    with head_start("analysis"):
        from python_agent.jobs.workbench import explaining

        settings = settings_from(config, overrides, packs, rules=rules)
        found = explaining.explain(levels, out=out, seed=seed, settings=settings)
    print(json.dumps(found) if as_json else "\n\n".join("\n".join(_explained(one)) for one in found))
    _point_to(out, explaining.PAGE)


def balance(
    levels: Levels,
    against: Annotated[
        str | None,
        typer.Option(metavar="RULES", help="Also play under these rules; exits 1 if a level moves."),
    ] = None,
    tolerance: Annotated[
        float, typer.Option(min=0, max=1, help="Exit 0 if no level moves by more than this.")
    ] = 0,
    strict: Annotated[
        bool, typer.Option("--strict", help="Exit 1 if a line or an enemy is found out of balance.")
    ] = False,
    as_json: AsJson = False,
    out: Page = None,
    seed: Seed = 0,
    config: RulesConfig = None,
    overrides: Overrides = None,
    rules: Rules = None,
    packs: Packs = None,
) -> None:
    """Weigh towers and enemies over a set of levels, and measure a change of rules."""
    from python_agent.jobs.workbench import balancing

    settings = settings_from(config, overrides, packs, rules=rules)
    found = balancing.balance(levels, against=against, out=out, seed=seed, settings=settings)
    print(json.dumps(found) if as_json else "\n".join(_balanced(found)))
    _point_to(out, balancing.PAGE)
    rows = found["levels"]
    if broken := sum("broken" in row for row in rows):
        raise TowerforgeError(f"{broken} of {len(rows)} levels cannot be played under the other rules")
    if moved := sum(row.get("moved", False) and abs(row["change"]) > tolerance for row in rows):
        raise TowerforgeError(f"{moved} of {len(rows)} levels move; `towerforge retune` brings them back")
    if strict and any((found["against"] or found)[name] for name in FINDINGS):
        raise TowerforgeError("some lines or enemies are out of balance")


def retune(
    levels: Levels,
    out: Annotated[Path, typer.Option(metavar="DIR", help="The folder to write into.")],
    difficulty: Annotated[
        float | None, typer.Option(metavar="D", help="0 to 1; else the one in each level's JSON.")
    ] = None,
    to: Formats = "json",
    force: Force = False,
    as_json: AsJson = False,
    seed: Seed = 0,
    config: RulesConfig = None,
    overrides: Overrides = None,
    rules: Rules = None,
    packs: Packs = None,
) -> None:
    """Change as few waves as will bring levels back to their difficulty."""
    from python_agent.frontends.cli.progress import progress_bar
    from python_agent.jobs.workbench import retuning

    settings = settings_from(config, overrides, packs, rules=rules)
    with progress_bar(shows_count=False) as progress:
        bar = progress.add_task("retuning", total=None)
        rows = retuning.retune(
            levels,
            out,
            difficulty=difficulty,
            seed=seed,
            formats=to,
            force=force,
            settings=settings,
            callback=lambda done, total: progress.update(bar, completed=done, total=total),
        )
    print(json.dumps(rows) if as_json else "\n".join(map(_retuned, rows)))
    _point_to(out, retuning.PAGE)
    if missed := [
        f"{row['file']} is only the nearest: {row['note']}" for row in rows if not row["on_target"]
    ]:
        raise TowerforgeError("\n".join([f"{len(missed)} of {len(rows)} levels are off target", *missed]))


def _point_to(out: Path | None, page: str) -> None:
    if out is not None:
        print(f"Open {out / page}.", file=sys.stderr)


def _explained(found: dict[str, Any]) -> Iterator[str]:
    def shown(value: float | None, style: str) -> str:
        return "-" if value is None else format(value, style)

    yield (
        f"{found['level']}: difficulty {found['difficulty']:.2f} ± {found['difficulty_error']:.2f}"
        + ", never won" * (not found["winnable"])
    )
    yield "  wave  pressure  alive  lives lost  leaks"
    for wave in found["waves"]:
        leaks = [f"{count:.1f} {name}" for name, count in _largest_first(wave["leaked"]) if count >= 0.05]
        spike = "  <- spike" * any(one["wave"] == wave["wave"] for one in found["spikes"])
        pressure, lost = shown(wave["pressure"], ".2f"), shown(wave["lives_lost"], ".1f")
        figures = f"{wave['wave']:6}{pressure:>10}{wave['players_alive']:7.0%}{lost:>12}"
        yield f"{figures}  {', '.join(leaks)}{spike}".rstrip()
    yield "  gold: " + ", ".join(f"{line} {share:.0%}" for line, share in _largest_first(found["towers"]))
    slots = _largest_first({"{} {}".format(*one["cell"]): one["damage"] for one in found["slots"]})
    yield "  most damage, by slot: " + ", ".join(f"({cell}) {share:.0%}" for cell, share in slots[:4])
    yield f"  cheap wins: {'; '.join(win['text'] for win in found['cheap_wins']) or 'none'}"
    for advice in found["advice"]:
        yield f"  * {advice['text']}"
        yield from (f"      {line}" for line in advice["diff"].splitlines()[2:] if line[0] != "@")
    yield from (f"  {note}" for note in found["notes"])


def _largest_first(figures: dict[str, float]) -> list[tuple[str, float]]:
    return sorted(figures.items(), key=lambda item: -item[1])


def _balanced(found: dict[str, Any]) -> Iterator[str]:
    for title, side in ("", found), ("under the other rules, ", found["against"]):
        if side is None:
            continue
        used = {line: one["gold"] for line, one in side["towers"].items() if one["levels"]}
        yield f"{title}good players' gold: " + (
            ", ".join(f"{line} {share:.0%}" for line, share in _largest_first(used))
            or "no level offers a choice"
        )
        yield from (f"  {words}: {', '.join(side[name]) or 'none'}" for name, words in FINDINGS.items())
    for row in found["levels"] if found["against"] else ():
        if row["against"] is None:
            yield f"{row['level']}: cannot be played under the other rules: {row['broken']}"
            continue
        verdict = "within noise" if not row["moved"] else "harder" if row["change"] > 0 else "easier"
        figures = f"{row['difficulty']:.2f} -> {row['against']['difficulty']:.2f}"
        yield f"{row['level']}: {figures}, {row['change']:+.3f} ± {row['change_error']:.3f}, {verdict}"


def _retuned(row: dict[str, Any]) -> str:
    figures = "{before:.2f} -> {difficulty:.2f} ± {difficulty_error:.2f}, for {target:.2f}".format_map(row)
    return f"{row['level']}: {figures}" + (f"\n{row['diff']}" if row["diff"] else "; unchanged")
