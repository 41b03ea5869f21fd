"""Scaling an imported level's waves to a difficulty."""

import logging
import math

from python_agent.engine.bridge.client import GodotClient
from python_agent.engine.bridge.wire import Message
from python_agent.engine.playtester import Playtester
from python_agent.levels.own_playtest import own_playtest
from python_agent.levels.reading import confirmed_playtests
from python_agent.levels.verdict import DIFFICULTY_TOLERANCE

STRENGTHS = (2, 5000)
HALVINGS = 10
NEAR_ENOUGH = 0.02
MOST_IN_A_WAVE = 500
OWN_GAMES_IN_A_TRIAL = 20

log = logging.getLogger(__name__)


class Judge:
    """The panel or a studio's `own` playtester, with at most `most_games` for the trials and the report."""

    def __init__(
        self, godot: GodotClient, own: Playtester | None = None, most_games: int | None = None
    ) -> None:
        self._godot, self._own, self._left = godot, own, most_games
        self._in_a_trial = None if own is None else OWN_GAMES_IN_A_TRIAL
        if most_games is not None:
            self._in_a_trial = max(most_games * 2 // 3 // HALVINGS, 1)

    @property
    def may_try(self) -> bool:
        return self._left is None or self._left > 1

    def trial(self, program: str) -> Message:
        if self._own is None:
            return self._spent(self._godot.playtest([program], [0], most_games=self._in_a_trial)[0])
        return self._spent(own_playtest(self._godot, self._own, program, 1, self._in_a_trial))

    def report(self, program: str) -> Message:
        if self._own is None:
            return confirmed_playtests(self._godot, [program], [0], most_games=self._left)[0]
        return own_playtest(self._godot, self._own, program, 0, self._left)

    def _spent(self, report: Message) -> Message:
        self._left = None if self._left is None else self._left - report["games"]
        return report


def fitted(godot: GodotClient, program: str, difficulty: float, judge: Judge) -> str:
    """The program at the scale that comes nearest the difficulty, by halving."""
    low, high = map(float, STRENGTHS)
    tries: list[tuple[bool, float, float, float, str]] = []
    while judge.may_try and len(tries) < HALVINGS and not (tries and min(tries)[:2] < (False, NEAR_ENOUGH)):
        middle = math.sqrt(low * high)
        report = judge.trial(text := _scaled(godot, program, middle))
        lost = report["lives_lost_share"]
        tries.append(
            (not report["winnable"], abs(lost - difficulty), abs(math.log(middle / 100)), lost, text)
        )
        low, high = (middle, high) if lost < difficulty else (low, middle)
    if not tries:
        log.warning("one game is too few to fit the waves, so they stay as they are")
        return program
    # Of tries that come equally near, the least changed is taken.
    _, error, _, measured, text = min(tries)
    if error > DIFFICULTY_TOLERANCE:
        log.warning("no strength gives difficulty %.2f; the nearest gives %.2f", difficulty, measured)
    return text


def _scaled(godot: GodotClient, program: str, percent: float) -> str:
    """What the rules' `health_range` forbids the strength to do, the number of enemies does.

    More enemies come in the same time, since a longer stream would only pay for more towers.
    """
    least, most = (100 * share for share in godot.facts["health_range"])
    strength = min(max(round(percent), math.ceil(least)), math.floor(most))
    if strength == round(percent):
        lines = [line for line in program.splitlines() if not line.strip().lower().startswith("strength")]
        return "\n".join([*lines, f"strength {strength}", ""])
    level = godot.inspect([program])[0]["level"]
    gaps = dict(
        zip(godot.facts["enemies"], (one["gap"] for one in godot.rules()["rules"]["enemies"]), strict=True)
    )
    for wave in level["waves"]:
        room = (MOST_IN_A_WAVE - len(wave)) / sum(group["count"] for group in wave)
        factor = min(percent / strength, room)
        for group in wave:
            group["count"] = max(round(group["count"] * factor), 1)
            if factor > 1:
                group["gap"] = round(group.get("gap", gaps[group["enemy"]]) / factor, 2)
    return godot.transcribe(level | {"strength": strength})
