"""The levels in a run's folder, or in any other, with their ratings."""

import json
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from python_agent.config.schema import Reward
from python_agent.engine.bridge.client import GodotClient
from python_agent.errors import NotFound
from python_agent.files import read_text
from python_agent.jobs.ratings.choosing import next_levels
from python_agent.jobs.ratings.store import Candidate, Rating, Store
from python_agent.learning.reward import parts
from python_agent.learning.reward.traits import traits
from python_agent.learning.tasks.briefs import brief_met_by
from python_agent.levels.export import PLAYTEST_FIELDS, Played
from python_agent.levels.reading import MAX_LEVEL_BYTES, confirmed_playtests, read_levels
from python_agent.levels.verdict import Judged

# Questions are chosen among this many levels.
POOL = 200
OWN_FOLDERS = ("levels", "samples", "report", "set_aside")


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


class LevelSet:
    def __init__(self, folder: Path, godot: GodotClient) -> None:
        self.folder, self.godot, self.store = folder, godot, Store(folder)
        self._known: dict[tuple[str, int], tuple[Played, Candidate]] = {}

    def played(self, name: str) -> Played:
        return self._loaded([name])[0][0]

    def next(self, rater: str, count: int) -> list[str]:
        pool = [candidate for _, candidate in self._loaded(list(level_files(self.folder))[:POOL])]
        unlike = list({candidate.program: candidate for candidate in reversed(pool)}.values())
        return [level.name for level in next_levels(unlike, self.store.rows(), rater, count)] if pool else []

    def rate(self, rating: Rating) -> int:
        names = [name for name in (rating.level, rating.other) if name is not None]
        return self.store.add(rating, [candidate for _, candidate in self._loaded(names)])

    def _loaded(self, names: Sequence[str]) -> list[tuple[Played, Candidate]]:
        files = level_files(self.folder)
        if missing := [name for name in names if name not in files]:
            raise NotFound(f"there is no level {missing[0]} in {self.folder.name}")
        keys = [(name, files[name].stat().st_mtime_ns) for name in names]
        new = [key for key in keys if key not in self._known]
        programs, inspections = read_levels(self.godot, [files[name] for name, _ in new])
        stored = [
            self._stored(files[name], found["level"])
            for (name, _), found in zip(new, inspections, strict=True)
        ]
        unplayed = [program for program, beside in zip(programs, stored, strict=True) if not beside]
        playtests = iter(confirmed_playtests(self.godot, unplayed, [0] * len(unplayed)))
        for key, program, found, beside in zip(new, programs, inspections, stored, strict=True):
            level, playtest = found["level"], beside.get("playtest") or next(playtests)
            reward = beside.get("reward") or parts.of(
                Judged(brief_met_by(level), program, found, playtest), Reward()
            )
            features = traits(level) | {name: part for name, part in reward.items() if part is not None}
            features |= {"difficulty": playtest["difficulty"]}
            features |= {theme: float(level["theme"] == theme) for theme in ("desert", "snow")}
            self._known[key] = Played.of(program, level, playtest), Candidate(key[0], program, features)
        return [self._known[key] for key in keys]

    def _stored(self, path: Path, level: dict[str, Any]) -> dict[str, Any]:
        """The JSON beside a level, if it is still that level's and was played under these rules."""
        with suppress(ValueError, LookupError, TypeError):
            stored = json.loads(read_text(path.with_suffix(".json"), MAX_LEVEL_BYTES))
            playtest, facts = {name: stored["playtest"][name] for name in PLAYTEST_FIELDS}, self.godot.facts
            if stored | level == stored and all(playtest[name] == facts[name] for name in ("rules", "panel")):
                return stored
        return {}
