"""A level's report from the games of a studio's own playtester."""

import math

import numpy as np

from python_agent.engine.bridge.client import GodotClient
from python_agent.engine.bridge.wire import Message
from python_agent.engine.playtester import Playtester

# In the order of play, so that the first few games already lie around the middle.
SKILLS = {"regular": 0.5, "careless": 0.0, "expert": 1.0, "novice": 0.25, "veteran": 0.75}
FIRST_GAMES = 50
GAMES_IN_A_ROUND = 20
MOST_GAMES = 400
# It lies below 0.02, since the error is itself an estimate.
WANTED_ERROR = 0.018
MIN_SKILL_GAP = 0.15


def own_playtest(
    godot: GodotClient, playtester: Playtester, program: str, seed: int, most_games: int | None = None
) -> Message:
    """It plays until the difficulty's standard error is small, or `most_games` are played."""
    [found] = godot.inspect([program])
    level, most, names = found["level"], most_games or MOST_GAMES, list(SKILLS)
    seeds = np.random.default_rng(seed).choice(2**31, most, replace=False).tolist()
    answers: list[Message] = []
    error = math.inf
    while len(answers) < most and error > WANTED_ERROR:
        numbers = range(len(answers), min(most, max(FIRST_GAMES, len(answers) + GAMES_IN_A_ROUND)))
        answers += playtester.play(level, [(SKILLS[names[at % len(names)]], seeds[at]) for at in numbers])
        losses = np.array([_lost_shares(answer, level) for answer in answers])
        games = {name: losses[at :: len(names)] for at, name in enumerate(names[: len(answers)])}
        # One game says nothing of the spread, so the greatest is assumed.
        variances = [one.sum(1).var(ddof=1) / len(one) if len(one) > 1 else 0.25 for one in games.values()]
        error = math.sqrt(sum(variances)) / len(games)
    by_player = {name: float(games[name].sum(1).mean()) for name in sorted(games, key=SKILLS.__getitem__)}
    unreal = list(found["too_small"])
    if "expert" in games and round(by_player["careless"] - by_player["expert"], 6) < MIN_SKILL_GAP:
        unreal.append(f"careless play costs under {MIN_SKILL_GAP:.0%} more lives than expert play")
    difficulty, pressure = float(np.mean(list(by_player.values()))), _pressure(answers, len(level["waves"]))
    return {
        "difficulty": difficulty,
        "difficulty_error": error,
        "lives_lost_share": difficulty,
        "per_wave": np.mean([one.mean(0) for one in games.values()], axis=0).tolist(),
        "by_player": by_player,
        "winnable": any(sum(answer["lives_lost"]) < level["lives"] for answer in answers),
        "real_game": not unreal,
        "unreal": unreal,
        "replay": [],
        "pressure": pressure,
        "cheap_wins": None,
        "not_checked": ["replay", "cheap_wins", *["pressure"] * (pressure is None)],
        "notes": [],
        "games": len(answers),
        "rules": godot.facts["rules"],
        "panel": None,
        "playtester": playtester.command,
    }


def _lost_shares(answer: Message, level: Message) -> np.ndarray:
    """By wave. No game loses more lives than the level has."""
    lost = np.pad(np.array(answer["lives_lost"], float), (1, len(level["waves"]) - len(answer["lives_lost"])))
    return np.diff(np.minimum(lost.cumsum(), level["lives"])) / level["lives"]


def _pressure(answers: list[Message], waves: int) -> list[float | None] | None:
    given = [answer["pressure"] for answer in answers if answer.get("pressure")]
    by_wave = ([one[wave] for one in given if wave < len(one)] for wave in range(waves))
    return [float(np.mean(values)) if values else None for values in by_wave] if given else None
