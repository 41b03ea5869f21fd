"""The levels that a command is given, and what was recorded beside them."""

import difflib
import json
import logging
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from pydantic import BaseModel, Field

from python_agent.config.schema import Settings
from python_agent.errors import InputError, TowerforgeError
from python_agent.files import read_text
from python_agent.locks import refuse_a_file

MOST_LEVELS = 10_000
MAX_JSON_BYTES = 1 << 24
Levels = Sequence[Path | str] | Path | str

log = logging.getLogger(__name__)


class RecordedPlaytest(BaseModel, allow_inf_nan=False):
    difficulty: float = Field(ge=0, le=1)
    panel: int | None = 1
    seed: int = Field(default=0, ge=0, le=2**51)
    per_wave: list[float] = []
    pressure: list[float | None] | None = None


class Record(BaseModel):
    """The part of level JSON that says how hard a level was."""

    playtest: RecordedPlaytest
    # What an earlier `retune` aimed at, so that repeated ones do not drift.
    target_difficulty: float | None = Field(default=None, ge=0, le=1)


def level_paths(levels: Levels) -> list[Path]:
    """A folder stands for the levels in it."""
    paths = []
    for path in map(Path, [levels] if isinstance(levels, Path | str) else levels):
        found = sorted(path.glob("[!.]*.[Ll][Ee][Vv][Ee][Ll]")) if path.is_dir() else [path]
        if not found:
            raise InputError(f"{path}: there is no .level file in this folder")
        paths += found
    if not 1 <= len(paths) <= MOST_LEVELS:
        raise InputError(f"give 1 to {MOST_LEVELS} levels")
    return paths


def campaign_of(paths: Sequence[Path]) -> Path | None:
    """The campaign's folder that holds them all."""
    folder = _folder_of(paths)
    return folder if folder and (folder / "campaign.json").is_file() else None


def _folder_of(paths: Sequence[Path]) -> Path | None:
    return paths[0].parent if len({path.parent.resolve() for path in paths}) == 1 else None


def with_their_rules(settings: Settings | None, paths: Sequence[Path]) -> Settings:
    """Levels beside a `rules.json`, as a campaign's are, play under it unless others are given."""
    settings, folder = settings or Settings(), _folder_of(paths)
    if settings.environment.rules or folder is None or not (folder / "rules.json").is_file():
        return settings
    return with_rules(settings, folder / "rules.json")


def with_rules(settings: Settings, rules: Path | str) -> Settings:
    return settings.model_copy(
        update={"environment": settings.environment.model_copy(update={"rules": str(rules)})}
    )


def record_of(path: Path) -> Record | None:
    """From the level JSON beside a program."""
    beside = path.with_suffix(".json")
    if not beside.is_file():
        return None
    try:
        return Record.model_validate(json.loads(read_text(beside, MAX_JSON_BYTES)))
    except (ValueError, RecursionError):
        log.warning("%s is not level JSON with a playtest, and is passed over", beside)
        return None


def diff_of(before: str, after: str, name: Path | str, new_name: Path | str) -> str:
    lines = difflib.unified_diff(
        before.splitlines(), after.splitlines(), str(name), str(new_name), n=0, lineterm=""
    )
    return "\n".join(lines)


@contextmanager
def writing_into(out: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise TowerforgeError(f"{out}: {error.strerror}; choose another --out folder") from None


def checked_out(out: Path | str | None) -> Path | None:
    if out is not None:
        refuse_a_file(Path(out))
    return None if out is None else Path(out)
