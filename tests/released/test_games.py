"""Fifty levels play as they did: panel 1's reports, and the state after each wave of the best game."""

import json

import pytest

from python_agent import load_settings
from python_agent.engine.bridge.client import GodotClient


@pytest.mark.parametrize(("rules", "count"), [(None, 40), ("rules.json", 10)])
def test_panel_1_and_the_rules_give_the_recorded_results(files, rules, count):
    rows = [row for row in map(json.loads, (files / "games.jsonl").open()) if row["rules"] == rules]
    assert len(rows) == count
    waves = [(row, int(cut), state) for row in rows for cut, state in row["states"].items()]
    with GodotClient(
        load_settings(None, [f"environment.rules={rules or ''}", "environment.panel=1"])
    ) as godot:
        reports = godot.playtest([row["program"] for row in rows], [row["seed"] for row in rows])
        states = godot.replay(
            [row["program"] for row, *_ in waves], [row["moves"][:cut] for row, cut, _ in waves]
        )
    for row, report in zip(rows, reports, strict=True):
        assert report | row["report"] == report
    for (*_, recorded), state in zip(waves, states, strict=True):
        assert state | recorded == state
