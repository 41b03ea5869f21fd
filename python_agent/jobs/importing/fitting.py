"""Waves for an imported map: new ones from the designer, or its own scaled to a difficulty."""

import logging
from dataclasses import replace

from python_agent.engine.bridge.client import GodotClient
from python_agent.engine.bridge.playtester import Playtester
from python_agent.engine.bridge.wire import Message
from python_agent.jobs.generation.authors import author_for
from python_agent.jobs.generation.loop import Loop
from python_agent.levels.brief import Brief
from python_agent.levels.figures import CONDITIONS
from python_agent.levels.own_playtest import own_playtest
from python_agent.levels.reading import confirmed_playtests
from python_agent.levels.verdict import DIFFICULTY_TOLERANCE

TRIES = 6
# Of a limited number of games, the share that scaling may use. The rest make the report.
SCALING_SHARE = 0.75

log = logging.getLogger(__name__)


class Fitter:
    """With the panel or a studio's `own` playtester, and at most `most_games` for all of it."""

    def __init__(
        self, godot: GodotClient, own: Playtester | None = None, most_games: int | None = None
    ) -> None:
        self._godot, self._own, self._left = godot, own, most_games
        self._reports: dict[str, Message] = {}

    @property
    def can_write(self) -> bool:
        return self._godot.facts["designs"] and self._godot.facts["panel"] == 2

    def written(self, level: Message, difficulty: float, keys: Message) -> str:
        """A program for level JSON, with new waves. `keys` are more of the addon's brief."""
        loop = Loop(self._godot, author_for(self._godot, None), self._own, self._left)
        brief = Brief(tuple(level["size"]), difficulty, roads=len(level["roads"]))
        given: dict[str, int] = {key: round(level[key]) for key in ("gold", "lives") if key in level}
        lines = self._godot.transcribe(level).splitlines()
        text = "\n".join(line for line in lines if not line.startswith("wave"))
        more = {"seed": 0, "tries": TRIES, "map": text, "is_imported": True, **given, **keys}
        [made] = loop.replayed([loop.made(replace(brief, designer=2, more=more), {})])
        assert made.design is not None
        for sentence in made.design["flaws"].values():
            log.warning("the best waves that were found fall short: %s", sentence)
        for name, sentence in made.design["waived"].items():
            if name not in CONDITIONS["well_laid_out"]:
                log.warning("%s", sentence)
        self._reports[made.program] = made.playtest | ({"playtester": self._own.command} if self._own else {})
        return made.program

    def scaled(self, program: str, difficulty: float) -> str:
        request = {
            "op": "scale",
            "program": program,
            "difficulty": difficulty,
            "panel": self._godot.facts["panel"],
        }
        request |= {} if self._left is None else {"games": int(self._left * SCALING_SHARE)}
        found = self._godot.with_playtester(request, self._own)
        if not found["games"]:
            log.warning("so few games cannot fit the waves, so they stay as they are")
            return program
        self._left = None if self._left is None else self._left - found["games"]
        if found["level"]["waves"] == self._godot.inspect([program])[0]["level"]["waves"]:
            lines = [line for line in program.splitlines() if not line.strip().lower().startswith("strength")]
            program = "\n".join([*lines, f"strength {found['level']['strength']}", ""])
        else:
            program = self._godot.transcribe(found["level"])
        measured = self.report(program)["lives_lost_share"]
        if abs(measured - difficulty) > DIFFICULTY_TOLERANCE:
            log.warning("no strength gives difficulty %.2f; the nearest gives %.2f", difficulty, measured)
        return program

    def report(self, program: str) -> Message:
        if program not in self._reports and self._own is None:
            self._reports[program] = confirmed_playtests(self._godot, [program], [0], most_games=self._left)[
                0
            ]
        elif program not in self._reports and self._own is not None:
            self._reports[program] = own_playtest(self._godot, self._own, program, 0, self._left)
        return {"not_checked": [], **self._reports[program]}
