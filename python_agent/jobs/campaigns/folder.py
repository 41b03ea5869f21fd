"""A campaign's folder. `campaign.json` is written after each level's files, and lists what is finished."""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from itertools import chain
from pathlib import Path

from pydantic import TypeAdapter

from python_agent.config.rules_file import rules_json
from python_agent.config.schema import Settings
from python_agent.engine.bridge.configuration import RULE_SETTINGS
from python_agent.errors import InputError
from python_agent.files import read_text, write_json
from python_agent.jobs.generation.folder import CAMPAIGN_FILES, REPORTS, UNFINISHED
from python_agent.levels.export import FORMATS

FORMAT = 1
INDEX, RULES, REPORT = CAMPAIGN_FILES
NEAREST = "nearest"
MAX_BYTES = 1 << 24


@dataclass(frozen=True, kw_only=True)
class CampaignLevel:
    number: int
    name: str
    chapter: int
    theme: str
    asked: float
    difficulty: float
    difficulty_error: float
    pacing: str | list[float]
    towers: list[str]
    enemies: list[str]
    new_towers: list[str]
    new_enemies: list[str]
    # Each line's share of what the better players built.
    spending: dict[str, float]
    waived: list[str]
    tries: int
    games: int
    # How often it was redone, and a hash of its brief.
    take: int
    brief: str


@dataclass(kw_only=True)
class Campaign:
    """What `campaign.json` holds. `shortfall` is empty unless a level was tried and could not be made."""

    rules: str
    rules_file: str = RULES
    seed: int
    count: int
    complete: bool = False
    levels: list[CampaignLevel] = field(default_factory=list)
    left_out: list[str] = field(default_factory=list)
    shortfall: str = ""

    def add(self, level: CampaignLevel) -> None:
        others = [other for other in self.levels if other.number != level.number]
        self.levels = sorted([*others, level], key=lambda one: one.number)

    def save(self, folder: Path) -> None:
        self.complete = len(self.levels) == self.count
        write_json(folder / INDEX, {"format": FORMAT, **asdict(self)})


def stored_in(folder: Path) -> Campaign | None:
    """The campaign that was begun there, without the levels whose programs have been deleted."""
    path = folder / INDEX
    if not path.exists():
        for taken in sorted(own_files(folder)):
            raise InputError(f"{taken} exists; choose another --out folder, or add --force to replace it")
        return None
    try:
        document = json.loads(read_text(path, MAX_BYTES))
        if document["format"] != FORMAT:
            raise InputError(f"{path}: a newer Towerforge wrote it; upgrade this one")
        stored = TypeAdapter(Campaign).validate_python(document)
    except (ValueError, LookupError, TypeError, RecursionError):
        raise InputError(f"{path} is damaged; restore it, or add --force to begin again") from None
    stored.levels = [
        level
        for level in stored.levels
        if level.name == f"level_{level.number:03}" and (folder / f"{level.name}.level").is_file()
    ]
    return stored


def own_files(folder: Path) -> Sequence[Path]:
    """Those that making a campaign there would replace."""
    named = [folder / name for name in (INDEX, REPORT, RULES)]
    named += [folder / "report" / name for name in (*REPORTS, UNFINISHED)]
    patterns = (f"level_[0-9][0-9][0-9].{ending}" for ending in ("level", *FORMATS))
    return [path for path in (*named, *chain.from_iterable(map(folder.glob, patterns))) if path.is_file()]


def rules_text(settings: Settings) -> str:
    """The rules as one file, with what the settings change in them."""
    rules = json.loads(rules_json(settings.environment.rules or "classic"))
    rules.pop("sheets", None)
    if changes := settings.environment.model_dump(include=RULE_SETTINGS, exclude_none=True):
        rules["environment"] = rules.get("environment", {}) | changes
    return json.dumps(rules, indent=2) + "\n"
