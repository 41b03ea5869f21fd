"""A level's report from the games of a studio's own playtester."""

from python_agent.engine.bridge.client import GodotClient
from python_agent.engine.bridge.playtester import Playtester
from python_agent.engine.bridge.wire import Message


def own_playtest(
    godot: GodotClient, playtester: Playtester, program: str, seed: int, most_games: int | None = None
) -> Message:
    """It plays until the difficulty's standard error is small, or `most_games` are played."""
    request = {"op": "own_playtest", "program": program, "seed": seed}
    report = godot.with_playtester(request | ({"most_games": most_games} if most_games else {}), playtester)
    return report | {"playtester": playtester.command}
