"""A campaign's file, and the brief that it comes to for each level. The addon plans; this reads."""

import hashlib
import json
import logging
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from python_agent.config.documents import ENDINGS, Unreadable, read_document
from python_agent.config.keys import choice_advice
from python_agent.config.rules_file import GAMES, typed
from python_agent.engine.bridge.client import GodotClient
from python_agent.engine.bridge.wire import Message
from python_agent.errors import InputError
from python_agent.jobs.generation.order import Order, briefs_for, wave_keys, words_in
from python_agent.levels.brief import Brief

FORMAT = 1
# The options of `generate` that one level may have. The addon takes the first few as they are.
PLANNED = ("difficulty", "size", "roads", "waves", "tries", "road_length", "seed")
OPTIONS = (*PLANNED, "pacing", "enemies", "towers", "theme", "resources", "like", "from", "keep")

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Description:
    name: str
    # Paths in it are relative to this.
    folder: Path
    keys: dict[str, Any]
    rules: str | None


@dataclass(frozen=True)
class PlannedLevel:
    number: int
    chapter: int
    brief: Brief

    @property
    def name(self) -> str:
        return f"level_{self.number:03}"

    @property
    def fingerprint(self) -> str:
        keys = {key: value for key, value in self.brief.for_the_loop().items() if key != "tries"}
        return hashlib.sha256(json.dumps(keys, sort_keys=True).encode()).hexdigest()[:16]


def read_description(source: Path | str | Mapping[str, Any] | None) -> Description:
    """From a TOML or YAML file, or from the same keys as a mapping."""
    if source is None or isinstance(source, Mapping):
        name, folder, document = "the campaign", Path(), dict(source or {})
    else:
        name, folder, document = str(source), Path(source).parent, _document(Path(source))
    keys = _lowered(name, typed(document, ""))
    if keys.pop("format", FORMAT) != FORMAT:
        raise InputError(f"{name}: this Towerforge reads campaigns of format {FORMAT}; upgrade it")
    rules = keys.pop("rules", None)
    if rules is not None and (str(rules).lower() not in GAMES or (folder / str(rules)).exists()):
        rules = (folder / str(rules)).absolute()
    return Description(name, folder, keys, None if rules is None else str(rules))


def _document(path: Path) -> dict[str, Any]:
    def refuse(problem: str) -> None:
        raise Unreadable(problem)

    if path.suffix.lower() not in ENDINGS:
        raise InputError(f"{path}: give a campaign as a .toml, .yaml or .yml file")
    try:
        return read_document(path, refuse)
    except Unreadable as error:
        raise InputError(f"{path}: {error}") from None


def _lowered(name: str, table: Mapping[Any, Any]) -> dict[str, Any]:
    keys = {str(key).strip().lower().replace("-", "_"): value for key, value in table.items()}
    if len(keys) < len(table):
        raise InputError(f"{name}: a key is set twice, in different letter case; keep one")
    return {key: value for key, value in keys.items() if value is not None}


def plan(
    godot: GodotClient, description: Description, count: int | None, seed: int | None
) -> tuple[list[PlannedLevel], list[str]]:
    """The levels, and the names for which there are too few. `count` and `seed` replace the file's."""
    keys = {
        **description.keys,
        **{key: one for key, one in (("levels", count), ("seed", seed)) if one is not None},
    }
    try:
        own = _own_options(keys.get("level", {}), count)
        keys["level"] = {number: _for_the_addon(godot, options) for number, options in own.items()}
        if "themes" in keys:
            keys["themes"] = words_in(_listed(keys["themes"]).lower())
        planned = godot.simulators.ask(
            {"op": "campaign", "description": json.loads(json.dumps(keys, default=str))}
        )
        pairs = enumerate(zip(planned["chapters"], planned["briefs"], strict=True), 1)
        levels = [
            PlannedLevel(number, chapter, _brief(godot, keys, own.get(str(number), {}), description.folder))
            for number, (chapter, keys) in pairs
        ]
    except InputError as error:
        raise InputError(f"{description.name}: {error}") from None
    return levels, planned["left_out"]


def _own_options(tables: Any, count: int | None) -> dict[str, dict[str, Any]]:
    """By the level's number. A `--count` that cuts the campaign short leaves out those beyond it."""
    if not isinstance(tables, dict) or not all(isinstance(table, dict) for table in tables.values()):
        raise InputError("give a level's own options under its number, as in [level.14]")
    own = {}
    for number, table in tables.items():
        if (
            not (str(number).isascii() and str(number).isdigit() and len(str(number)) < 9)
            or str(int(number)) in own
        ):
            raise InputError(f"[level.{str(number)[:40]}]: give each level's number once, as in [level.14]")
        own[str(int(number))] = options = _lowered(f"[level.{number}]", table)
        for key in options.keys() - set(OPTIONS):
            raise InputError(f"[level.{number}] has no option {key[:40]}; {choice_advice(key, OPTIONS)}")
    return {number: options for number, options in own.items() if count is None or int(number) <= count}


def _listed(value: Any) -> str:
    return ",".join(map(str, value)) if isinstance(value, list) else str(value)


def _for_the_addon(godot: GodotClient, options: Mapping[str, Any]) -> Message:
    lists: dict[str, Any] = {
        key: _listed(options[key]) for key in ("pacing", "enemies", "towers") if key in options
    }
    keys = {key: options[key] for key in PLANNED if key in options} | wave_keys(godot, Order(**lists))
    return keys | ({"theme": str(options["theme"]).lower()} if "theme" in options else {})


def _brief(godot: GodotClient, keys: Message, own: Mapping[str, Any], folder: Path) -> Brief:
    if not isinstance(own.get("resources", 0), int | float):
        raise InputError(f"resources {str(own['resources'])[:40]}: give a number for each 100 cells")
    kept = words_in(_listed(own.get("keep", "")).lower())
    if "waves" in kept:
        log.warning("the waves kept from %s stay as they are, whatever is unlocked by then", own.get("from"))
    order = Order(
        difficulty=keys.pop("difficulty"),
        size=None
        if "from" in own and "size" not in own
        else (round(keys["size"][0]), round(keys["size"][1])),
        roads=None if own.keys() & {"from", "like"} and "roads" not in own else round(keys["roads"]),
        road_length=round(keys["road_length"]) if "road_length" in keys else None,
        theme=None if "theme" in kept and "theme" not in own else keys["theme"],
        resources=own.get("resources"),
        like=folder / str(own["like"]) if "like" in own else None,
        source=folder / str(own["from"]) if "from" in own else None,
        keep=kept,
    )
    more = {key: value for key, value in keys.items() if key not in ("size", "roads", "road_length", "theme")}
    return replace(briefs_for(godot, order)[0], designer=2, more=more)
