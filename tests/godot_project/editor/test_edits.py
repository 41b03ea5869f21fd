"""Whatever is edited, the rest of the text stays as it was typed."""

import re

import pytest
from godot_scripts import run_script
from samples import WINDING

from python_agent.engine.install.project import imported_project

COMMENTED = "".join(f"\t{line.upper()}  # note {n}\r\n\r\n" for n, line in enumerate(WINDING.splitlines()))
BARE = "size 9x9\nroad 0 0\ngo east 8\nslot 1 1\nwave 3 normal # no line ending"
TOUCHED = {"slot": {"slot"}, "strength": {"strength"}, "waves": {"wave"}, "road": {"road", "go", "join"}}


@pytest.fixture(scope="module")
def steps():
    found = run_script(imported_project(), "res://tests/edit_at_random.gd", [COMMENTED, BARE])
    assert len({step["name"] for step in found if step["after"] != step["before"]}) == 10
    return found


def test_every_comment_survives_in_order(steps):
    for step in steps:
        assert re.findall(r"#[^\r\n]*", step["after"]) == re.findall(r"#[^\r\n]*", step["before"])


def test_other_statements_keep_their_very_lines(steps):
    for step in steps:
        touched = TOUCHED[step["name"].split()[-1]] | ({"wave"} if step["name"] == "remove road" else set())
        before, after = (
            [line for line in step[side].splitlines() if not {*line.lower().split()[:1]} & {*touched, "#"}]
            for side in ("before", "after")
        )
        assert after == before, step["name"]
        assert "\r" not in step["before"] or step["after"].count("\n") == step["after"].count("\r\n")


def test_an_edit_does_what_it_says(steps):
    for step in steps:
        if step["name"] == "move slot":
            assert step["place"] in step["level"]["slots"]
        elif step["name"] == "extend road":
            assert step["level"]["roads"][step["road"]][-1] == step["place"]
        elif step["name"] == "add road":
            assert step["level"]["roads"][-1][0] == step["place"]
        elif step["name"] == "strength":
            assert step["level"]["strength"] == step["place"][0] + 1
