"""An order's folder. It never holds parts of two sets, and says how far an unfinished order got."""

import hashlib
import json
import re
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any

from python_agent.errors import InputError
from python_agent.files import read_text, write_json
from python_agent.jobs.generation.order import Order
from python_agent.levels.export import FORMATS
from python_agent.locks import refuse_a_file

FORMAT = 1
UNFINISHED, SUMMARY, NEAREST = "unfinished.json", "summary.json", "nearest.level"
PLOT, SHEET, ROAD = "difficulty.png", "contact_sheet.png", "road.png"
# Those that would describe the new levels wrongly, if these replace a campaign's.
CAMPAIGN_FILES = ("campaign.json", "rules.json", "report.html")
REPORTS = (SUMMARY, NEAREST, PLOT, SHEET, ROAD)
MAX_BYTES = 1 << 26
_LEVEL_FILE = re.compile(rf"level_\d{{3,}}\.(level|{'|'.join(FORMATS)})")


class OrderFolder:
    """Shards may share a folder, since each has its own numbers and its own report."""

    def __init__(self, out: Path, order: Order, force: bool, rules: str | None = None) -> None:
        self.out, self._order, self._force = out, order, force
        self.is_a_shard = order.shard[1] > 1
        self.report = out / "report" / (f"shard_{order.shard[0]}" if self.is_a_shard else "")
        self._fingerprint, self._is_begun = "", False
        self._sources = [Path(path).resolve() for path in (order.source, order.like) if path is not None]
        self._rules = None if rules is None else Path(rules).resolve()

    def name(self, number: int) -> str:
        return f"level_{number + 1:0{max(3, len(str(self._order.count)))}}"

    def check(self) -> None:
        """Refuse early what is sure to be refused. An unfinished order may yet prove to be this one."""
        refuse_a_file(self.out)
        if not (self.report / UNFINISHED).exists():
            self._refuse_if_taken()

    def take_up(self, recipe: Iterable[object]) -> dict[str, Any]:
        """The progress that this same order, with the same `recipe`, last saved here; else nothing."""
        sources = [path.read_bytes() for path in self._sources]
        self._fingerprint = hashlib.sha256(repr([self._order, *sources, *recipe]).encode()).hexdigest()
        if not self._force:
            with suppress(ValueError, LookupError, TypeError):
                stored = json.loads(read_text(self.report / UNFINISHED, MAX_BYTES))
                if (stored["format"], stored["order"]) == (FORMAT, self._fingerprint):
                    names = [level["name"] for level in stored["progress"].get("levels", ())]
                    files = [self.out / f"{name}.{ending}" for name in names for ending in ("level", "json")]
                    self._is_begun = bool(names) and all(map(Path.is_file, files))
                    return stored["progress"] if self._is_begun else {}
        self._refuse_if_taken()
        return {}

    @property
    def holds_an_earlier_set(self) -> bool:
        return not self._is_begun and bool(self._levels())

    def begin(self) -> None:
        """What is replaced stays until there is something to put in its place."""
        if self._is_begun:
            return
        self.save({})
        reports = [self.report, *self.report.glob("shard_*")]
        old = [folder / name for folder in reports for name in REPORTS]
        old += [folder / UNFINISHED for folder in reports[1:]]
        if (self.out / CAMPAIGN_FILES[0]).exists():
            old += [self.out / name for name in CAMPAIGN_FILES]
        for path in old + [path for path in self._levels() if _LEVEL_FILE.fullmatch(path.name)]:
            if path.resolve() not in (*self._sources, self._rules):
                path.unlink(missing_ok=True)
        self._is_begun = True

    def save(self, progress: dict[str, Any]) -> None:
        write_json(
            self.report / UNFINISHED, {"format": FORMAT, "order": self._fingerprint, "progress": progress}
        )

    def finish(self) -> None:
        (self.report / UNFINISHED).unlink(missing_ok=True)

    def _levels(self) -> list[Path]:
        found = sorted(self.out.glob("level_[0-9]*.*"))
        if not self.is_a_shard:
            return found
        names = set(map(self.name, self._order.numbers))
        return [path for path in found if path.stem in names]

    def _refuse_if_taken(self) -> None:
        if not self._force and (taken := self._levels() + sorted(self.report.glob("*"))):
            raise InputError(f"{taken[0]} exists; choose another --out folder, or add --force to replace it")
