"""`towerforge playtest` and `towerforge export`."""

import filecmp
import json
import sys
from collections import Counter
from pathlib import Path
from typing import Annotated, Any

import typer

from python_agent.errors import InputError
from python_agent.frontends.cli.options import (
    Force,
    Games,
    Overrides,
    Packs,
    Playtester,
    Rules,
    RulesConfig,
    settings_from,
)

Levels = Annotated[list[Path], typer.Argument(metavar="LEVEL...", help="Level programs (.level).")]


def playtest(
    levels: Levels,
    player: Annotated[
        str, typer.Option(help="`panel`, one of its players (`careless` to `expert`), or a defender's .onnx.")
    ] = "panel",
    seed: Annotated[
        int,
        typer.Option(
            min=0, max=2**51, help="The same seed gives the same result. A level's own repeats its figures."
        ),
    ] = 0,
    playtester: Playtester = None,
    games: Games = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON list, an object a level.")] = False,
    config: RulesConfig = None,
    overrides: Overrides = None,
    rules: Rules = None,
    packs: Packs = None,
) -> None:
    """Have the panel play levels, and report their difficulty."""
    from python_agent.jobs import playtesting

    results = playtesting.playtest(
        levels,
        player=player,
        seed=seed,
        playtester=playtester,
        games=games,
        settings=settings_from(config, overrides, packs, rules=rules),
    )
    print(json.dumps(results) if as_json else "\n\n".join(map(described, results)))


def export(
    levels: Levels,
    out: Annotated[Path, typer.Option(metavar="DIR", help="The folder to write into.")],
    to: Annotated[
        str,
        typer.Option(metavar="FORMATS", help="Any of glb, png, gif, tscn, tmx, csv and json, with commas."),
    ] = "glb",
    force: Force = False,
    config: RulesConfig = None,
    overrides: Overrides = None,
    rules: Rules = None,
    packs: Packs = None,
) -> None:
    """Write levels for other tools, each under its own base name."""
    from python_agent.engine.bridge.client import GodotClient
    from python_agent.levels.export import Played, chosen_formats, export_level
    from python_agent.levels.reading import confirmed_playtests, read_levels
    from python_agent.locks import in_turn, refuse_taken
    from python_agent.staging import delivering, stage_in

    formats = chosen_formats(to)
    if shared := [stem for stem, count in Counter(path.stem for path in levels).items() if count > 1]:
        raise InputError(
            f"several levels are named {shared[0]}, and would overwrite each other; export them apart"
        )
    wanted = [out / f"{path.stem}.{ending}" for path in levels for ending in formats]
    refuse_taken(wanted, force)

    settings = settings_from(config, overrides, packs, rules=rules)
    with GodotClient(settings) as godot:
        programs, inspections = read_levels(godot, levels)
        # Rules with no towers are for a playtester of one's own, so their levels go out unplayed.
        reports = [{"replay": [], "rules": godot.facts["rules"]}] * len(programs)
        if godot.facts["towers"]:
            reports = confirmed_playtests(godot, programs, [0] * len(programs))
        try:
            with stage_in(out) as stage:
                for path, program, found, report in zip(levels, programs, inspections, reports, strict=True):
                    played = Played.of(program, found["level"], report)
                    export_level(godot, played, stage / path.stem, formats, settings.render)
                with in_turn(out):
                    refuse_taken(wanted, force)
                    _warn_of_stale(wanted, stage)
                    with delivering(stage):
                        print(*wanted, sep="\n")
        except OSError as error:
            raise InputError(f"{out}: {error.strerror}; choose another --out folder") from None


def _warn_of_stale(wanted: list[Path], stage: Path) -> None:
    """Other formats are not replaced unasked, since one may be the level's source."""
    from python_agent.levels.export import FORMATS

    changed = [
        old for old in wanted if old.exists() and not filecmp.cmp(old, stage / old.name, shallow=False)
    ]
    beside = {old.with_suffix(f".{ending}") for old in changed for ending in FORMATS} - set(wanted)
    for stale in sorted(filter(Path.exists, beside)):
        print(
            f"warning: {stale} stays as it was; add {stale.suffix[1:]} to --to to replace it", file=sys.stderr
        )


def described(result: dict[str, Any]) -> str:
    verdicts = ["winnable" if result["winnable"] else "not won"]
    if "difficulty" in result:
        real = "a real game" if result["real_game"] else f"not a real game ({'; '.join(result['unreal'])})"
        verdicts = [
            f"difficulty {result['difficulty']:.2f} ± {result['difficulty_error']:.2f}",
            *verdicts,
            real,
        ]
    lines = [
        f"{result['level']}: {', '.join(verdicts)}",
        "  share of lives lost, by player: "
        + ", ".join(f"{name} {lost:.2f}" for name, lost in result["by_player"].items()),
        "  share of lives lost, by wave: " + " ".join(f"{lost:.2f}" for lost in result["per_wave"]),
    ]
    if result["pressure"]:
        figures = ("-" if one is None else f"{one:.2f}" for one in result["pressure"])
        lines.append(f"  pressure, by wave: {' '.join(figures)}")
    if result["cheap_wins"] is not None:
        lines.append(f"  cheap wins: {'; '.join(win['text'] for win in result['cheap_wins']) or 'none'}")
    if result["not_checked"]:
        lines.append(f"  not checked: {', '.join(result['not_checked']).replace('_', ' ')}")
    lines += [f"  {note}" for note in result["notes"]]
    if result["dead_lines"]:
        lines.append("  lines that do nothing: " + ", ".join(map(str, result["dead_lines"])))
    return "\n".join(lines)
