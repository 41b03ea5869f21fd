"""Rules from TOML, YAML, JSON and CSV, as the JSON that the engine reads. The engine checks them."""

import json
import math
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

from python_agent.config.documents import ENDINGS, Unreadable, check_depth, read_document
from python_agent.config.keys import choice_advice
from python_agent.config.sheets import MAX_BYTES, NAME_KEYS, number_in, read_sheet
from python_agent.errors import InputError
from python_agent.files import json_fault, read_text
from python_agent.paths import GODOT_SOURCE

MAX_JSON_BYTES = 1 << 20
GAMES = {
    "classic": GODOT_SOURCE / "addons/towerforge/rules/rules.json",
    "keep": GODOT_SOURCE / "addons/towerforge/rules/keep.json",
}
# What a game and the editor plugin look for in their project.
PROJECT_RULES = "towerforge.rules.json"
TABLES = ("towers", "enemies")


def rules_path(rules: str | Path) -> Path:
    """A file by the name of a built-in game is taken before that game, and so is a folder's `rules.toml`."""
    path = Path(rules)
    found = (one for one in (path, path / "rules.toml") if one.is_file())
    return next(found, GAMES.get(str(rules).lower(), path))


def from_anywhere(rules: str) -> str:
    """The same rules, named so that the working folder does not matter."""
    is_named = not Path(rules).is_file() and rules_path(rules) in (*GAMES.values(), Path(rules))
    return rules if is_named else str(Path(rules).absolute())


def rules_json(rules: str | Path, sheet_named: Callable[[str], Path] | None = None) -> str:
    """`sheet_named` finds the tables that it names, which otherwise are relative to it."""
    path = rules_path(rules)
    if not path.suffix and not path.exists():
        raise InputError(
            f"{rules}: neither a rules file nor a built-in game; {choice_advice(str(rules), GAMES)}"
        )
    if path.suffix.lower() == ".csv":
        raise InputError(
            f"{path}: give the rules file that names this table; `towerforge rules init` starts one"
        )
    try:
        if path.suffix.lower() in ENDINGS:
            if not (document := read_document(path, _refuse, MAX_BYTES)):
                raise Unreadable("the file is empty; `towerforge rules init` starts one")
        elif re.search(r'"format"\s*:\s*[2-9]', text := read_text(path, MAX_JSON_BYTES), re.IGNORECASE):
            document = _parsed_json(text)
        else:
            return text
    except Unreadable as error:
        raise InputError(f"{path}: {error}") from None
    if len({key.lower() for key in document}) < len(document):
        raise InputError(f"{path}: a key is set twice, in different letter case; keep one")
    document = typed({key.lower(): value for key, value in document.items()}, "")
    if "sheets" in document:
        raise InputError(f'{path}: there is no key sheets; name a CSV file as in towers = "towers.csv"')
    for table in TABLES:
        if isinstance(document.get(table), str):
            document[table], document.setdefault("sheets", {})[table] = read_sheet(
                (sheet_named or path.parent.joinpath)(document[table])
            )
    return json.dumps(document, default=str)


def _refuse(problem: str) -> None:
    raise Unreadable(problem)


def _parsed_json(text: str) -> dict[str, Any]:
    def table(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        seen: set[str] = set()
        for key, _ in pairs:
            _refuse(f"{key[:40]} is set twice; keep one") if key in seen else seen.add(key)
        return dict(pairs)

    try:
        document = json.loads(text, object_pairs_hook=table, parse_int=float)
    except json.JSONDecodeError as error:
        raise Unreadable(json_fault(error)) from None
    except RecursionError:
        raise Unreadable("values are nested too deeply") from None
    check_depth(document, 0)
    if not isinstance(document, dict):
        raise Unreadable("expected an object with format, towers and enemies")
    return document


def typed(value: Any, key: str) -> Any:
    """YAML's scalars arrive as text, and people quote numbers in any format."""
    if isinstance(value, dict):
        return {name: typed(inner, str(name).lower()) for name, inner in value.items()}
    if isinstance(value, list):
        return [typed(item, key) for item in value]
    if isinstance(value, int | float) and (abs(value) > 1e99 or math.isnan(value)):
        return "a figure out of all bounds"
    if not isinstance(value, str) or key in NAME_KEYS or "," in value:
        return value
    number = number_in(value)
    return {"true": True, "false": False}.get(value.lower(), value) if number is None else number
