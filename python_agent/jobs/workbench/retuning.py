"""Brings levels back to their difficulty. The addon searches; this finds the targets and writes the files."""

import codecs
import json
import logging
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from python_agent.config.schema import Settings
from python_agent.engine.bridge.client import GodotClient
from python_agent.engine.bridge.wire import Message
from python_agent.errors import InputError
from python_agent.files import write_atomically, write_json
from python_agent.jobs.campaigns.folder import (
    INDEX,
    NEAREST,
    REPORT,
    RULES,
    Campaign,
    rules_text,
    stored_in,
)
from python_agent.jobs.campaigns.report import write_report
from python_agent.jobs.reports.pages import write_page
from python_agent.jobs.workbench.sources import (
    Levels,
    campaign_of,
    checked_out,
    diff_of,
    level_paths,
    record_of,
    with_their_rules,
    writing_into,
)
from python_agent.levels.export import FORMATS, Played, chosen_formats, export_level
from python_agent.levels.reading import read_levels
from python_agent.locks import claimed, refuse_taken
from python_agent.staging import delivering, stage_in

PAGE, RESULTS = "retune.html", "retune.json"

log = logging.getLogger(__name__)


def retune(
    levels: Levels,
    out: Path | str,
    *,
    difficulty: float | None = None,
    seed: int = 0,
    formats: str | Iterable[str] = "json",
    force: bool = False,
    settings: Settings | None = None,
    callback: Callable[[int, int], None] | None = None,
) -> list[Message]:
    """Write each level into `out`, brought to `difficulty` or else to the one in the JSON beside it.

    A miss is no exception: the nearest is written, and its `on_target` is false. `callback` is told how
    many levels are done, and of how many.
    """
    paths, folder = level_paths(levels), checked_out(out)
    assert folder is not None
    endings = chosen_formats(formats, also=("level", "json"))
    if difficulty is not None and not 0 <= difficulty <= 1:
        raise InputError(f"--difficulty {difficulty}: give a value from 0 to 1")
    settings, source = with_their_rules(settings, paths), campaign_of(paths)
    try:
        campaign = None if source is None else stored_in(source)
    except InputError:
        raise InputError(f"{paths[0].parent / INDEX} cannot be read; restore it, or move it away") from None
    with GodotClient(settings) as godot:
        programs, inspections = read_levels(godot, paths)
        items = [
            _asked(path, difficulty, campaign) | {"program": program, "seed": seed, "level": found["level"]}
            for path, program, found in zip(paths, programs, inspections, strict=True)
        ]
        is_in_place = source is not None and source.resolve() == folder.resolve()
        is_whole = campaign is not None and {one.name for one in campaign.levels} <= {
            path.stem for path in paths
        }
        if is_in_place and campaign and not is_whole and campaign.rules != godot.facts["rules"]:
            raise InputError(
                f"{folder} would mix two sets of rules; retune all its levels, or choose another --out"
            )
        _check_names(paths, folder, force, is_whole)
        with writing_into(folder), claimed(folder), stage_in(folder) as stage:
            _check_names(paths, folder, force, is_whole)
            results = _searched(godot, items, callback or (lambda _done, _total: None))
            rows = [
                _staged(godot, path, stage, item, result, endings, settings)
                for path, item, result in zip(paths, items, results, strict=True)
            ]
            with delivering(stage):
                if campaign and (is_whole or is_in_place):
                    _carry_over(campaign, rows, folder, godot.facts["rules"], settings)
                _write_results(folder, rows, keeps_others=folder.resolve() == paths[0].parent.resolve())
    return rows


def _asked(path: Path, difficulty: float | None, campaign: Campaign | None) -> Message:
    record = record_of(path)
    pacings = {one.name: one.pacing for one in (campaign.levels if campaign else ())}
    asked: Message = {"pacing": pacings[path.stem]} if path.stem in pacings else {}
    if record is None:
        if difficulty is None:
            raise InputError(
                f"{path} has no recorded difficulty. Give --difficulty, or record it under the earlier rules "
                f"with `towerforge export {path} --to json --out {path.parent}`"
            )
        return asked | {"difficulty": difficulty}
    if record.playtest.panel == 2 and len(record.playtest.per_wave) == len(record.playtest.pressure or ()):
        asked["playtest"] = record.playtest.model_dump()
    elif difficulty is None:
        log.warning("%s: other players recorded its difficulty, and panel 2 is now held to that figure", path)
    recorded = record.playtest.difficulty if record.target_difficulty is None else record.target_difficulty
    return asked | {"recorded": recorded, "difficulty": recorded if difficulty is None else difficulty}


def _check_names(paths: Sequence[Path], out: Path, force: bool, is_a_campaign: bool) -> None:
    for name, count in Counter(path.stem.casefold() for path in paths).items():
        if count > 1:
            raise InputError(
                f"several levels are named {name}, and would overwrite each other; retune them apart"
            )
        if f"{name}.json" in (RESULTS, INDEX, RULES):
            raise InputError(f"a level named {name} would take the place of {name}.json; rename it")
    wanted = [out / _file_name(path) for path in paths]
    wanted += [out / f"{path.stem}.{ending}" for path in paths for ending in FORMATS]
    wanted += [out / name for name in (RESULTS, PAGE, *[INDEX, RULES, REPORT] * is_a_campaign)]
    refuse_taken(wanted, force)


def _searched(
    godot: GodotClient, items: Sequence[Message], on_progress: Callable[[int, int], None]
) -> list[Message]:
    """The longest levels go first, so that no core is left idle at the end."""
    results: dict[int, Message] = {}
    order = sorted(range(len(items)), key=lambda at: -len(items[at]["level"]["waves"]))
    threads = ThreadPoolExecutor(len(godot.simulators.engines))
    try:
        searches = {threads.submit(godot.analyse, "retune", [items[at]]): at for at in order}
        for search in as_completed(searches):
            [results[searches[search]]] = search.result()
            on_progress(len(results), len(items))
    finally:
        threads.shutdown(cancel_futures=True)
    return [results[at] for at in range(len(items))]


def _staged(
    godot: GodotClient,
    path: Path,
    stage: Path,
    item: Message,
    result: Message,
    formats: Sequence[str],
    settings: Settings,
) -> Message:
    written = shown = stage.parent / _file_name(path)
    mark = codecs.BOM_UTF8 * path.read_bytes().startswith(codecs.BOM_UTF8)
    program, level, playtest = result["program"], result["level"], result["playtest"]
    aim = {"target_difficulty": item["difficulty"]}
    if not result["on_target"] and written.resolve() == path.resolve():
        # A miss never takes the place of the user's own file.
        shown = stage.parent / NEAREST / written.name
        write_atomically(stage / NEAREST / written.name, mark + program.encode())
        program, level, playtest = item["program"], item["level"], result["before"]
        aim = {"target_difficulty": item["recorded"]} if "recorded" in item else {}
    played = Played.of(program, level | aim, playtest)
    # It must not be left beside its earlier self's files.
    earlier = [ending for ending in FORMATS if written.with_suffix(f".{ending}").exists()]
    export_level(
        godot, played, stage / path.stem, dict.fromkeys(["json", *formats, *earlier]), settings.render
    )
    write_atomically(stage / written.name, mark + program.encode())
    return {
        "level": str(path),
        "name": path.stem,
        "file": str(shown),
        "target": item["difficulty"],
        "before": result["before"]["difficulty"],
        "difficulty": playtest["difficulty"],
        "difficulty_error": playtest["difficulty_error"],
        **{name: result[name] for name in ("on_target", "note", "changed_waves", "games")},
        "diff": diff_of(item["program"], result["program"], path, shown),
        "pressure_before": result["before"]["pressure"],
        **{name: playtest[name] for name in ("pressure", "per_wave")},
    }


def _file_name(path: Path) -> str:
    return path.name if path.suffix.lower() == ".level" else f"{path.stem}.level"


def _write_results(out: Path, rows: list[Message], keeps_others: bool) -> None:
    """Levels that are retuned in their own folder join those that an earlier command retuned there."""
    by_name = {row["name"]: row for row in rows}
    with suppress(OSError, ValueError, LookupError, TypeError):
        earlier = json.loads((out / RESULTS).read_bytes()) if keeps_others else []
        by_name = {row["name"]: row for row in earlier if row.keys() == rows[0].keys()} | by_name
    write_json(out / RESULTS, list(by_name.values()))
    write_page(out / PAGE, "retune.html", rows=list(by_name.values()))


def _carry_over(
    campaign: Campaign, rows: Sequence[Message], out: Path, rules: str, settings: Settings
) -> None:
    """So that the folder can be played, and made further, as the campaign under the rules of today."""
    figures = {row["name"]: {key: row[key] for key in ("difficulty", "difficulty_error")} for row in rows}
    campaign.levels = [replace(one, **figures.get(one.name, {})) for one in campaign.levels]
    campaign.rules = rules
    write_atomically(out / RULES, rules_text(settings))
    campaign.save(out)
    write_report(out, campaign)
