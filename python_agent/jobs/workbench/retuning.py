"""Brings levels back to their difficulty. The addon searches; this finds the targets and writes the files."""

import codecs
import logging
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

from python_agent.config.schema import Settings
from python_agent.engine.bridge.client import GodotClient
from python_agent.engine.bridge.wire import Message
from python_agent.errors import InputError, Stopped
from python_agent.files import write_atomically, write_json
from python_agent.jobs.campaigns.folder import INDEX, REPORT, RULES, Campaign, claimed, rules_text, stored_in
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
    campaign = None if source is None else stored_in(source)
    with GodotClient(settings) as godot:
        programs, _ = read_levels(godot, paths)
        items = [
            _asked(path, difficulty, campaign) | {"program": program, "seed": seed}
            for path, program in zip(paths, programs, strict=True)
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
        with writing_into(folder), claimed(folder):
            results = _searched(godot, items, callback or (lambda _done, _total: None))
            rows = [
                _written(godot, path, folder, item, result, endings, settings)
                for path, item, result in zip(paths, items, results, strict=True)
            ]
            if campaign and (is_whole or is_in_place):
                _carry_over(campaign, rows, folder, godot.facts["rules"], settings)
            write_json(folder / RESULTS, rows)
            cards = [(row, one["before"], one["playtest"]) for row, one in zip(rows, results, strict=True)]
            write_page(folder / PAGE, "retune.html", levels=cards)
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
    targets = difficulty, record.target_difficulty, record.playtest.difficulty
    return asked | {"difficulty": next(one for one in targets if one is not None)}


def _check_names(paths: Sequence[Path], out: Path, force: bool, is_a_campaign: bool) -> None:
    for name, count in Counter(path.stem.casefold() for path in paths).items():
        if count > 1:
            raise InputError(
                f"several levels are named {name}, and would overwrite each other; retune them apart"
            )
        if f"{name}.json" in (RESULTS, INDEX, RULES):
            raise InputError(f"a level named {name} would take the place of {name}.json; rename it")
    wanted = [out / f"{path.stem}.{ending}" for path in paths for ending in ("level", *FORMATS)]
    wanted += [out / name for name in (RESULTS, PAGE, *[INDEX, RULES, REPORT] * is_a_campaign)]
    if not force and (taken := next((path for path in wanted if path.exists()), None)):
        raise InputError(f"{taken} exists; choose another --out folder, or add --force to replace it")


def _searched(
    godot: GodotClient, items: Sequence[Message], on_progress: Callable[[int, int], None]
) -> list[Message]:
    results: list[Message] = []
    threads = ThreadPoolExecutor(len(godot.simulators.engines))
    try:
        for found in threads.map(lambda item: godot.analyse("retune", [item]), items):
            results += found
            on_progress(len(results), len(items))
    except KeyboardInterrupt:
        raise Stopped("nothing was written") from None
    finally:
        threads.shutdown(cancel_futures=True)
    return results


def _written(
    godot: GodotClient,
    path: Path,
    out: Path,
    item: Message,
    result: Message,
    formats: Sequence[str],
    settings: Settings,
) -> Message:
    written, playtest = out / f"{path.stem}.level", result["playtest"]
    mark = codecs.BOM_UTF8 * path.read_bytes().startswith(codecs.BOM_UTF8)
    played = Played.of(
        result["program"], result["level"] | {"target_difficulty": item["difficulty"]}, playtest
    )
    # It must not be left beside its earlier self's files.
    earlier = [ending for ending in FORMATS if written.with_suffix(f".{ending}").exists()]
    export_level(godot, played, out / path.stem, dict.fromkeys(["json", *formats, *earlier]), settings.render)
    write_atomically(written, mark + result["program"].encode())
    return {
        "level": str(path),
        "name": path.stem,
        "file": str(written),
        "target": item["difficulty"],
        "before": result["before"]["difficulty"],
        "difficulty": playtest["difficulty"],
        "difficulty_error": playtest["difficulty_error"],
        **{name: result[name] for name in ("on_target", "note", "changed_waves", "games")},
        "diff": diff_of(item["program"], result["program"], path, written),
    }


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
