"""Checking, showing, starting and exporting a game's rules."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import tomli_w
import yaml

from python_agent.config.rules_file import PROJECT_RULES, TABLES, rules_json
from python_agent.config.schema import Environment, Settings
from python_agent.config.sheets import sheet_text
from python_agent.engine.bridge.client import GodotClient
from python_agent.errors import InputError
from python_agent.files import write_atomically


@dataclass(frozen=True)
class Rules:
    """A game's rules in format 2: `full` has every key, and `stated` none that can be left out."""

    hash: str
    format: int
    full: dict[str, Any]
    stated: dict[str, Any]
    # What each of the `towers` and `enemies` does, in a player's words.
    sayings: dict[str, dict[str, list[str]]]
    # What is allowed, but may not be meant.
    warnings: list[str]


def read_rules(rules: Path | str = "classic") -> Rules:
    """The rules of a file or a built-in game, or one `InputError` that lists every problem."""
    with GodotClient(Settings(environment=Environment(rules=str(rules)))) as godot:
        found, facts = godot.rules(), godot.facts
    full, stated = _plain(found["rules"]), _plain(found["stated"])
    return Rules(facts["rules"], facts["rules_format"], full, stated, found["sayings"], found["warnings"])


def write_rules(rules: Rules, path: Path | str, force: bool = False) -> list[Path]:
    """Write a file to edit, and return the paths. Beside a `.toml`, the tables are CSV files."""
    path = Path(path)
    if path.suffix.lower() == ".toml":
        names = {table: f"{path.stem}_{table}.csv".removeprefix("rules_") for table in TABLES}
        texts = {path: tomli_w.dumps(rules.stated | names)}
        texts |= {path.with_name(name): _sheet(rules, table) for table, name in names.items()}
    elif path.suffix.lower() in (".yaml", ".yml"):
        texts = {path: yaml.safe_dump(rules.stated, sort_keys=False, allow_unicode=True)}
    elif path.suffix.lower() == ".json":
        texts = {path: _json_text(rules)}
    else:
        raise InputError(f"{path}: give a file ending in .toml, .yaml or .json")
    return _write(texts, force)


def export_rules(rules: Path | str, project: Path, force: bool = False) -> tuple[Path, Rules]:
    """Write the file that the addons read in a Godot `project`. Its games, and its hash, are the same."""
    if not (project / "project.godot").is_file():
        raise InputError(f"{project}: there is no project.godot here; give --out a Godot project's folder")
    found = read_rules(rules)
    # Restated in format 2, rules of format 1 would play slightly differently.
    text = rules_json(rules) if found.format == 1 else _json_text(found)
    return _write({project / PROJECT_RULES: text}, force)[0], found


def _json_text(rules: Rules) -> str:
    return json.dumps(rules.stated, indent=2, ensure_ascii=False) + "\n"


def _write(texts: dict[Path, str], force: bool) -> list[Path]:
    if not force and (taken := next((one for one in texts if one.exists()), None)):
        raise InputError(f"{taken} exists; choose another place, or add --force to replace it")
    for path, text in texts.items():
        try:
            write_atomically(path, text)
        except OSError as error:
            raise InputError(f"{path}: {error.strerror}; choose another place") from None
    return list(texts)


def _sheet(rules: Rules, table: str) -> str:
    """It has a column for every key, so that it shows what can be said."""
    rows = [
        {key: value for key, value in row.items() if key != "takes"}
        | {f"takes.{kind}": share for kind, share in row.get("takes", {}).items()}
        for row in rules.stated[table]
    ]
    keys = [key for row in (*rules.full[table][:1], *rows) for key in row if key != "takes"]
    return sheet_text(rows, dict.fromkeys(keys or ["name", "cost"]))


def _plain(value: Any) -> Any:
    """Godot writes 3 as 3.0."""
    if isinstance(value, dict):
        return {key: _plain(inner) for key, inner in value.items()}
    if isinstance(value, list):
        return [_plain(item) for item in value]
    return int(value) if isinstance(value, float) and value.is_integer() else value
