"""The games that requests can choose among: the server's own, the built-in ones, and uploaded ones."""

import hashlib
import json
import re
import tempfile
import threading
from collections.abc import Mapping
from pathlib import Path, PureWindowsPath
from typing import Any

from python_agent.config.rules_file import GAMES, TABLES, rules_json
from python_agent.config.schema import Environment, Settings
from python_agent.config.sheets import read_sheet
from python_agent.engine.bridge.client import GodotClient
from python_agent.errors import InputError, NotFound
from python_agent.files import write_atomically
from python_agent.jobs.campaigns.folder import rules_text
from python_agent.jobs.workbench.sources import with_rules

OWN = "server"
MOST_UPLOADED = 200
# Of the rules last used, so many keep their engines running.
WARM = 3
SHEETS, DOCUMENTS = (".csv", ".tsv", ".txt"), (".toml", ".yaml", ".yml", ".json")


class RuleSets:
    def __init__(self, folder: Path, settings: Settings, godot: GodotClient) -> None:
        self._folder, self._settings, self._own = folder, settings, godot
        self._clients: dict[str, GodotClient] = {}
        self._lock = threading.Lock()

    def close(self) -> None:
        for client in self._clients.values():
            client.close()

    def files(self) -> dict[str, Path | None]:
        """By name, the latest upload last."""
        uploaded = sorted(self._folder.glob("[!.]*.json"), key=lambda path: path.stat().st_mtime)
        return {OWN: None, **GAMES, **{path.stem: path for path in uploaded}}

    def settings(self, name: str) -> Settings:
        if name not in (files := self.files()):
            raise NotFound(f"there are no rules {name[:80]}")
        return self._settings if (path := files[name]) is None else self._under(path)

    def text(self, name: str) -> bytes:
        """As one file, which a job keeps."""
        return rules_text(self.settings(name)).encode()

    def godot(self, name: str) -> GodotClient:
        self.settings(name)
        return self.godot_for(self.files()[name])

    def godot_for(self, rules: Path | None) -> GodotClient:
        if rules is None:
            return self._own
        key = rules_text(self._under(rules))
        with self._lock:
            self._clients[key] = found = self._clients.pop(key, None) or GodotClient(
                self._under(rules), self._own
            )
            for client in list(self._clients.values())[:-WARM]:
                client.simulators.rest()
                client.renderers.rest()
        return found

    def add(self, name: str | None, files: Mapping[str, bytes], economy: Mapping[str, Any]) -> str:
        """Check and keep a rules file with its tables, or two tables alone. Returns their name."""
        if len(self.files()) > MOST_UPLOADED:
            raise InputError(
                f"there are {MOST_UPLOADED} sets of rules already; delete some from the workspace"
            )
        with tempfile.TemporaryDirectory() as scratch:
            try:
                source = _unpacked(Path(scratch), files, economy)
                with GodotClient(self._under(source), self._own) as godot:
                    stated = godot.rules()["stated"]
            except InputError as error:
                words = str(error).replace(f"{scratch}/.rules.json: ", "").replace(f"{scratch}/", "")
                raise InputError(words) from None
            text = rules_text(Settings(environment=Environment(rules=str(source)))).encode()
        stem = re.sub(r"[\W_]+", "-", (name or stated.get("name") or "rules").lower()).strip("-")[:40]
        name = f"{stem or 'rules'}-{hashlib.sha256(text).hexdigest()[:6]}"
        write_atomically(self._folder / f"{name}.json", text, durable=True)
        return name

    def _under(self, rules: Path) -> Settings:
        """The server's list of towers is for its own rules."""
        environment = self._settings.environment.model_copy(update={"tower_types": None})
        return with_rules(self._settings.model_copy(update={"environment": environment}), rules)


def _unpacked(folder: Path, files: Mapping[str, bytes], economy: Mapping[str, Any]) -> Path:
    """Returns their rules file, which can name only the tables that came with it."""
    paths: dict[str, Path] = {}
    sheets: list[Path] = []
    for given, content in files.items():
        name = re.sub(r"[^\w .()-]", "_", PureWindowsPath(given).name).lstrip(".")[-60:]
        if not name.lower().endswith(SHEETS + DOCUMENTS):
            raise InputError(f"{name}: save a spreadsheet as CSV, and rules as TOML, YAML or JSON")
        if not content.strip():
            raise InputError(f"{name}: the file is empty")
        if (folder / name).exists():
            raise InputError(f"two files are named {name}; rename one")
        paths[PureWindowsPath(given).name.casefold()] = folder / name
        (folder / name).write_bytes(content)

    def sheet_named(name: str) -> Path:
        if (found := paths.get(PureWindowsPath(name).name.casefold())) is None:
            raise InputError(f"the rules name the table {name[:80]}; upload it together with them")
        sheets.append(found)
        return found

    documents = [path for path in paths.values() if path.suffix.lower() in DOCUMENTS]
    if len(documents) > 1:
        raise InputError(f"{documents[0].name} and {documents[1].name} are both rules files; upload one")
    if documents and economy:
        raise InputError(f"{documents[0].name} has the economy; leave gold, lives and health empty")
    source = folder / ".rules.json"
    if not documents:
        source.write_text(json.dumps({"format": 2, "economy": economy, **_tables(paths)}))
    text = rules_json(documents[0] if documents else source, sheet_named)
    for unused in set(paths.values()) - {*sheets, *documents}:
        raise InputError(
            f"{documents[0].name} does not name {unused.name}, which would have no effect. "
            "Upload the two tables alone, or with a rules file that names them"
        )
    if sheets:
        # Read from their files again, the tables' faults are told by row and column.
        whole = json.loads(text)
        files_by_table = {table: sheet["file"] for table, sheet in whole.pop("sheets").items()}
        text = json.dumps(whole | files_by_table)
    source.write_text(text, "utf-8")
    return source


def _tables(paths: Mapping[str, Path]) -> dict[str, str]:
    """Which sheet is which, by their columns."""
    found: dict[str, str] = {}
    for name, path in paths.items():
        columns = read_sheet(path)[1]["columns"]
        table = (
            "enemies"
            if "speed" in columns and "health" in columns
            else "towers"
            if "cost" in columns
            else None
        )
        if table is None:
            raise InputError(f"{path.name}: towers need a column cost, and enemies need health and speed")
        if table in found:
            raise InputError(f"{paths[found[table]].name} and {path.name} both hold {table}; upload one")
        found[table] = name
    for table in set(TABLES) - set(found):
        raise InputError(f"the table of {table} is missing; choose both files at once")
    return found
