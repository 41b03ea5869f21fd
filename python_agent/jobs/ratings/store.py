"""`ratings.sqlite`: ratings, and a copy of each rated level, so that they outlast its files."""

import csv
import io
import json
import sqlite3
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Annotated, Any, Literal, Self, TypeVar

from pydantic import BaseModel, ConfigDict, Field, StringConstraints, model_validator

from python_agent.errors import InputError, TowerforgeError

NAME = "ratings.sqlite"
FORMAT = 1
WAIT_SECONDS = 20
COLUMNS = ("id", "time", "rater", "level", "score", "other", "better", "note")
_TABLES = f"""
BEGIN IMMEDIATE;
CREATE TABLE IF NOT EXISTS levels (program TEXT PRIMARY KEY, name TEXT NOT NULL, features TEXT NOT NULL);
CREATE TABLE IF NOT EXISTS ratings (
    id INTEGER PRIMARY KEY AUTOINCREMENT, time TEXT NOT NULL, rater TEXT NOT NULL,
    level TEXT NOT NULL REFERENCES levels, score INTEGER, other TEXT REFERENCES levels, better TEXT,
    note TEXT NOT NULL
);
PRAGMA user_version = {FORMAT};
COMMIT;
"""
# What was answered to each request that a client may repeat. Files without this table are of the same format.
_REQUESTS = "CREATE TABLE IF NOT EXISTS requests (key TEXT PRIMARY KEY, answer TEXT NOT NULL)"
_JOINED = """
SELECT id, time, rater, one.name AS level, score, two.name AS other, better, note,
    one.program AS level_program, two.program AS other_program,
    one.features AS level_features, two.features AS other_features
FROM ratings JOIN levels one ON one.program = level LEFT JOIN levels two ON two.program = other ORDER BY id
"""

Rater = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=80)]
Features = dict[str, float]
Answer = TypeVar("Answer")


class Rating(BaseModel):
    """Either a `score` for one level, or which of it and an `other` is `better`."""

    model_config = ConfigDict(extra="forbid")

    rater: Rater
    level: str = Field(max_length=255)
    score: int | None = Field(default=None, ge=1, le=5)
    other: str | None = Field(default=None, max_length=255)
    better: Literal["level", "other", "neither"] | None = None
    note: str = Field(default="", max_length=2000)

    @model_validator(mode="after")
    def _is_one_kind(self) -> Self:
        given = [value is not None for value in (self.score, self.other, self.better)]
        if given not in ([True, False, False], [False, True, True]) or self.level == self.other:
            raise ValueError("give a score, or else another level as `other` and which is `better`")
        return self


@dataclass(frozen=True)
class Candidate:
    name: str
    program: str
    features: Features


class Store:
    """Each call has its own connection and transaction, so threads and processes may share the file."""

    def __init__(self, folder: Path) -> None:
        self.path = folder / NAME

    def add(self, rating: Rating, levels: Sequence[Candidate], key: str | None = None) -> int:
        """`levels` are those that the rating names. Returns its id. Calls with one `key` count as one."""

        def insert(database: sqlite3.Connection) -> int:
            rows = [(one.program, one.name, json.dumps(one.features)) for one in levels]
            database.executemany("INSERT OR IGNORE INTO levels VALUES (?, ?, ?)", rows)
            values = rating.model_dump() | dict(
                zip(("level", "other"), (row[0] for row in rows), strict=False)
            )
            added = database.execute(
                "INSERT INTO ratings VALUES (NULL, :time, :rater, :level, :score, :other, :better, :note)",
                values | {"time": datetime.now(UTC).isoformat(timespec="seconds")},
            )
            return added.lastrowid or 0

        return self._once(key and f"add {key}", insert)

    def undo(self, rater: str, key: str | None = None) -> dict[str, Any] | None:
        """Remove and return this rater's last rating."""

        def delete(database: sqlite3.Connection) -> dict[str, Any] | None:
            own = f"SELECT * FROM ({_JOINED}) WHERE rater = ? ORDER BY id DESC"
            for last in database.execute(own, [rater.strip()]).fetchmany(1):
                database.execute("DELETE FROM ratings WHERE id = ?", [last["id"]])
                return {name: last[name] for name in COLUMNS}
            return None

        return self._once(key and f"undo {key}", delete) if self.path.exists() else None

    def _once(self, key: str | None, change: Callable[[sqlite3.Connection], Answer]) -> Answer:
        with self._opened() as database:
            database.execute("BEGIN IMMEDIATE")
            database.execute(_REQUESTS)
            if earlier := database.execute("SELECT answer FROM requests WHERE key = ?", [key]).fetchone():
                return json.loads(earlier["answer"])
            answer = change(database)
            if key:
                database.execute("INSERT INTO requests VALUES (?, ?)", [key, json.dumps(answer)])
            return answer

    def rows(self) -> list[dict[str, Any]]:
        """`COLUMNS`, and the `_program` and `_features` of `level` and of `other`."""
        if not self.path.exists():
            return []
        with self._opened() as database:
            rows = [dict(row) for row in database.execute(_JOINED)]
        parsed = ("level_features", "other_features")
        return [row | {name: json.loads(row[name] or "null") for name in parsed} for row in rows]

    def as_json(self) -> dict[str, Any]:
        return {"format": FORMAT, "ratings": self.rows()}

    def as_csv(self) -> str:
        text = io.StringIO()
        columns = (*COLUMNS, "better_column")
        # In a row, `better` is `level` or `other`, the names of the columns that hold the levels.
        named = (
            row | {"better": row.get(row["better"], row["better"]), "better_column": row["better"]}
            for row in self.rows()
        )
        csv.writer(text).writerows([columns, *([_as_text(row[name]) for name in columns] for row in named)])
        # Without the byte-order mark, Excel misreads accents.
        return "\ufeff" + text.getvalue()

    @contextmanager
    def _opened(self) -> Iterator[sqlite3.Connection]:
        try:
            with closing(sqlite3.connect(self.path, WAIT_SECONDS)) as database, database:
                database.row_factory = sqlite3.Row
                version = database.execute("PRAGMA user_version").fetchone()[0]
                if version > FORMAT:
                    raise InputError(f"{self.path}: a newer Towerforge wrote it; upgrade to open it")
                if not version:
                    database.executescript(_TABLES)
                yield database
        except sqlite3.DatabaseError as error:
            raise TowerforgeError(f"{self.path}: {error}") from None


def _as_text(value: object) -> object:
    """A spreadsheet would run text that begins like a formula."""
    is_formula = isinstance(value, str) and value.lstrip().startswith(("=", "+", "-", "@"))
    return f"'{value}" if is_formula else value
