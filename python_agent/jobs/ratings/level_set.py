"""The levels in a run's folder, or in any other, with their ratings."""

import json
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from python_agent.config.schema import Reward
from python_agent.engine.bridge.client import GodotClient
from python_agent.errors import InputError, NotFound
from python_agent.files import read_text
from python_agent.jobs.ratings.choosing import next_levels
from python_agent.jobs.ratings.store import Candidate, Rating, Store
from python_agent.learning.reward import parts
from python_agent.learning.reward.traits import traits
from python_agent.learning.tasks.briefs import brief_met_by
from python_agent.levels.export import PLAYTEST_FIELDS, Played
from python_agent.levels.reading import MAX_LEVEL_BYTES, confirmed_playtests, read_programs
from python_agent.levels.verdict import Judged

# Questions are chosen among this many levels.
POOL = 200
OWN_FOLDERS = ("levels", "samples", "report", "set_aside", "nearest")


def level_files(folder: Path) -> dict[str, Path]:
    """By name: a run's final levels, its samples from the newest, and those in a user's own subfolders."""
    found = [*sorted(folder.glob("*.*")), *sorted(folder.glob("levels/*"))]
    found += sorted(folder.glob("samples/*"), reverse=True)
    others = [path for path in sorted(folder.glob("*/*.*")) if path.parent.name not in OWN_FOLDERS]
    named = [(path.stem, path) for path in found] + [
        (f"{path.parent.name}-{path.stem}", path) for path in others
    ]
    return {
        name: path
        for name, path in named
        if path.suffix.lower() == ".level" and not path.name.startswith(".") and not path.is_symlink()
    }


def version_of(path: Path) -> int:
    """It changes when the file does."""
    with suppress(OSError):
        return path.stat().st_mtime_ns
    return 0


class LevelSet:
    def __init__(self, folder: Path, godot: GodotClient) -> None:
        self.folder, self.godot, self.store = folder, godot, Store(folder)
        # By name and time of change. A file that is no level has its problem instead.
        self._known: dict[tuple[str, int], tuple[Played, Candidate] | str] = {}

    def played(self, name: str) -> Played:
        return self._loaded([name])[0][0]

    def first(self, count: int = POOL) -> tuple[dict[str, Played], dict[str, str]]:
        """Of the first so many files, by name: the levels, and what is wrong with the others."""
        found = self._read(dict(list(level_files(self.folder).items())[:count]))
        problems = {name: one for name, one in found.items() if isinstance(one, str)}
        return {name: one[0] for name, one in found.items() if not isinstance(one, str)}, problems

    def candidates(self) -> list[Candidate]:
        """Those to ask about, each program once. Files that are no levels are passed over."""
        found = self._read(dict(list(level_files(self.folder).items())[:POOL]))
        pool = [one[1] for one in found.values() if not isinstance(one, str)]
        return list({candidate.program: candidate for candidate in reversed(pool)}.values())

    def next(self, rater: str, count: int) -> list[str]:
        pool = self.candidates()
        return [level.name for level in next_levels(pool, self.store.rows(), rater, count)] if pool else []

    def rate(self, rating: Rating, key: str | None = None) -> int:
        names = [name for name in (rating.level, rating.other) if name is not None]
        return self.store.add(rating, [candidate for _, candidate in self._loaded(names)], key)

    def path_of(self, name: str) -> Path:
        if (path := level_files(self.folder).get(name)) is None:
            raise NotFound(f"there is no level {name} in this set")
        return path

    def _loaded(self, names: Sequence[str]) -> list[tuple[Played, Candidate]]:
        files = {name: self.path_of(name) for name in names}
        found = self._read(files)
        if problems := [f"{files[name].name}: {one}" for name, one in found.items() if isinstance(one, str)]:
            raise InputError("\n".join(problems))
        return [one for name in names if not isinstance(one := found[name], str)]

    def _read(self, files: Mapping[str, Path]) -> dict[str, tuple[Played, Candidate] | str]:
        keys, new = {}, dict[tuple[str, int], str]()
        for name, path in files.items():
            keys[name] = key = name, version_of(path)
            try:
                new |= {} if key in self._known else {key: read_programs([path])[0]}
            except InputError as error:
                self._known[key] = str(error).removeprefix(f"{path}: ")
        good = []
        for (key, program), found in zip(new.items(), self.godot.inspect(list(new.values())), strict=True):
            if "problem" in found:
                self._known[key] = found["problem"]
            else:
                good.append((key, program, found, self._stored(files[key[0]], found["level"])))
        unplayed = [program for _, program, _, beside in good if not beside]
        playtests = iter(confirmed_playtests(self.godot, unplayed, [0] * len(unplayed)))
        for key, program, found, beside in good:
            level, playtest = found["level"], beside.get("playtest") or next(playtests)
            reward = beside.get("reward") or parts.of(
                Judged(brief_met_by(level), program, found, playtest), Reward()
            )
            features = traits(level) | {name: part for name, part in reward.items() if part is not None}
            features |= {"difficulty": playtest["difficulty"]}
            features |= {theme: float(level["theme"] == theme) for theme in ("desert", "snow")}
            self._known[key] = Played.of(program, level, playtest), Candidate(key[0], program, features)
        return {name: self._known[key] for name, key in keys.items()}

    def _stored(self, path: Path, level: dict[str, Any]) -> dict[str, Any]:
        """The JSON beside a level, if it is still that level's and was played under these rules."""
        with suppress(ValueError, LookupError, TypeError):
            stored = json.loads(read_text(path.with_suffix(".json"), MAX_LEVEL_BYTES))
            playtest, facts = {name: stored["playtest"][name] for name in PLAYTEST_FIELDS}, self.godot.facts
            if stored | level == stored and all(playtest[name] == facts[name] for name in ("rules", "panel")):
                return stored
        return {}
