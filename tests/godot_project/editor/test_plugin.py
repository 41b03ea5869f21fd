"""One sitting in the real editor, by mouse and keyboard, in a studio's project that has only the addons."""

import json
import shutil
from pathlib import Path

import pytest
from projects import copy_addons
from samples import HARBOUR, towerforge
from sittings import add_driver
from windows import run_in_window

from python_agent import read_rules

pytestmark = pytest.mark.slow

TYPED = """\
# Zwei Brücken, by a person who types loosely
level 1
SIZE 12 x 9
theme harbour
skin base teal_lighthouse

road 0 1
    go east 8     # along the top
    go south 3
    go west 5
    go south 3
    go east 6

# The slots that matter
slot 2 2
slot 7 2   # the best one
slot 4 5  # a doubtful one
slot 7 3
slot 2 5
slot 6 6
trees 11 0 1
water 0 8 1
Lives   20
gold 150 # generous
wave 6 normal
wave 10 normal,4 fast   # a surprise
wave 10   armoured
wave 16 flying
wave 4 boss
wave 30 fast"""

EDITED = """\
# Zwei Brücken, by a person who types loosely
level 1
SIZE 12 x 9
theme harbour
skin base teal_lighthouse

road 0 1
    go east 9     # along the top
    go south 3
    go west 6
    go south 3
    go east 4
  go south 1
  go east 4
road 11 4
  go west 2
  join

# The slots that matter
slot 2 2
slot 8 2   # the best one
# a doubtful one
slot 7 3
slot 2 5
slot 6 6
slot 5 5
resource 5 6
trees 11 0 1
water 0 8 1
Lives   20
gold 333 # generous
wave 17 normal, 4 fast   # a surprise
wave 17 normal, 4 fast, 5 normal health 140
wave 10   armoured
wave 16 flying
wave 4 boss
wave 30 fast"""

STROKES = [
    ("add", "Slots", (5, 5), (5, 5)),
    ("remove", "Slots", (4, 5), (4, 5)),
    ("onto the road", "Slots", (4, 1), (4, 1)),
    ("resource", "Resources", (5, 6), (5, 6)),
    ("shift", "Road", (8, 3), (9, 3)),
    ("move", "Slots", (7, 2), (8, 2)),
    ("cut", "Road", (7, 7), (7, 7)),
    ("turn", "Road", (7, 8), (7, 8)),
    ("extend", "Road", (11, 8), (11, 8)),
    ("second road", "NewRoad", (11, 4), (9, 4)),
]
UNDRESSED = EDITED.replace("theme harbour\nskin base teal_lighthouse\n", "")
SCENES = (
    "open map waves undo advice overtaken play_their_game save broken export rules generate explanation "
    "close_while_busy quit_while_busy"
)
THEIR_GAME = """\
[gd_scene format=3]
[ext_resource type="Script" path="res://their_game.gd" id="1"]
[node name="Game" type="Node"]
script = ExtResource("1")
"""


def windows_file(text: str) -> bytes:
    return text.replace("\n", "\r\n").encode("utf-8-sig")


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    folder = tmp_path_factory.mktemp("editor") / "my game"
    (folder / "levels").mkdir(parents=True)
    copy_addons(folder, "towerforge", "towerforge_core", "towerforge_editor", "onnx")
    add_driver(folder)
    (folder / "levels/bridges.level").write_bytes(windows_file(TYPED))
    (folder / "levels/broken.level").write_text("size 8x8\nraod 0 1\n")
    (folder / "their_game.tscn").write_text(THEIR_GAME)
    shutil.copy(Path(__file__).with_name("their_game.gd"), folder)
    return folder


@pytest.fixture(scope="module")
def rules(tmp_path_factory):
    """The texts that the project's rules go through, each with its hash. The last come from CSV tables."""
    folder = tmp_path_factory.mktemp("rules")
    (folder / "project.godot").touch()
    towerforge("rules", "init", "--from", "classic", cwd=folder)
    toml, enemies = folder / "rules.toml", folder / "enemies.csv"
    toml.write_text(toml.read_text().replace('"classic"', '"bridges"'))
    headings, first, *others = enemies.read_text().splitlines()
    enemies.write_text("\n".join([headings, first, *others, first.replace("normal", "troll")]))
    assert towerforge("rules", "export", toml, cwd=folder).returncode == 0
    theirs = (folder / "towerforge.rules.json").read_text()
    return {
        "lacking": (theirs.replace('"name": "boss"', '"name": "ogre"').replace('"bridges"', '"ogres"'), None),
        "damaged": (theirs[:-9], None),
        "theirs": (theirs, read_rules(toml).hash),
    }


@pytest.fixture(scope="module")
def explained(tmp_path_factory):
    level = tmp_path_factory.mktemp("explained") / "bridges.level"
    level.write_text(UNDRESSED)
    (found,) = json.loads(towerforge("explain", level, "--json").stdout)
    return found


@pytest.fixture(scope="module")
def seen(project, rules):
    request = {
        "level": "res://levels/bridges.level",
        "broken": "res://levels/broken.level",
        "game": "res://their_game.tscn",
        "rules_file": "res://towerforge.rules.json",
        "rules": [[name, text] for name, (text, _) in rules.items()],
        "scenes": SCENES.split(),
        "strokes": [
            {"name": name, "tool": tool, "from": start, "to": end, "shift": name == "cut"}
            for name, tool, start, end in STROKES
        ],
    }
    arguments = ["--editor"]
    return run_in_window(
        project,
        project.parent / "home",
        arguments,
        TOWERFORGE_REQUEST=json.dumps(request),
        TOWERFORGE_PACKS=str(HARBOUR),
    )


def test_a_level_opens_from_the_filesystem_dock_in_the_3d_view(seen):
    opened = seen["open"]
    assert opened["path"] == "res://levels/bridges.level"
    assert opened["meshes"] > 6
    assert opened["in_3d_view"] and opened["dock_is_shown"]


def test_an_edit_that_would_break_the_level_is_refused_with_the_reason(seen):
    refused = seen["map"]["onto the road"]
    assert refused["program"] == seen["map"]["remove"]["program"]
    assert "cell 4 1 already holds a road" in refused["message"]


def test_saving_keeps_comments_untouched_lines_and_the_encoding(seen, project):
    assert (project / "levels/bridges.level").read_bytes() == windows_file(EDITED)
    assert not list(project.glob("levels/*.uid"))


def test_nothing_is_saved_until_asked(seen):
    assert seen["save"]["before"] == TYPED.replace("\n", "\r\n")


def test_each_change_is_one_step_of_undo_and_redo(seen):
    undone = seen["undo"]["undone"]
    assert len(set(undone)) == len(undone) == (len(STROKES) - 1) + 1 + 5
    assert undone[-1] == TYPED.replace("\n", "\r\n")
    assert seen["undo"]["redone"] == seen["waves"] == EDITED.replace("\n", "\r\n")


def test_after_the_edits_the_dock_shows_what_explain_says(seen, explained):
    shown = seen["advice"]["before"]
    assert shown["verdict"].startswith(
        "Difficulty {difficulty:.2f} ± {difficulty_error:.2f}".format(**explained)
    )
    for key in ("pressure", "lives_lost"):
        assert [wave[key] for wave in shown["waves"]] == pytest.approx(
            [one[key] for one in explained["waves"]]
        )
    assert shown["spikes"] == [spike["wave"] for spike in explained["spikes"]] != []
    advice = [one["text"] for one in explained["advice"]]
    wins = "; ".join(win["text"] for win in explained["cheap_wins"]) or "none"
    assert shown["findings"][: len(advice) + 1] == [*advice, f"Cheap wins: {wins}."]


def test_deaths_leaks_and_slots_lie_over_the_map_and_can_be_hidden(seen, explained):
    layers = seen["advice"]["before"]["map"]
    assert all(layers[name]["is_drawn"] for name in ("Deaths", "Leaks", "Slots"))
    assert layers["Leaks"]["labels"] == [f"-{leak['lives']:.1f}" for leak in explained["leaks"]]
    assert layers["Slots"]["labels"] == [f"{slot['damage']:.0%}" for slot in explained["slots"]]
    after = seen["advice"]["applied"]["map"]
    assert (after["Deaths"]["is_drawn"], after["Slots"]["is_drawn"]) == (False, True)


def test_advice_is_applied_as_one_edit_that_is_explained_and_can_be_undone(seen, explained):
    before, applied = seen["advice"]["before"], seen["advice"]["applied"]
    dress = "theme harbour\r\nskin base teal_lighthouse\r\n"
    assert applied["program"].replace(dress, "") == explained["advice"][0]["program"].replace("\n", "\r\n")
    assert applied["waves"] != before["waves"]
    assert f"(was {explained['difficulty']:.2f})" in applied["verdict"]
    assert seen["advice"]["undone"] == before["program"]


def test_a_click_on_the_graph_selects_that_wave(seen):
    assert seen["advice"]["wave_chosen"] == 5


def test_one_job_runs_at_a_time_and_one_that_is_overtaken_is_never_shown(seen, explained):
    overtaken = seen["overtaken"]
    assert (overtaken["explained"], overtaken["most_jobs"]) == ([pytest.approx(explained["difficulty"])], 1)
    meanwhile = {"verdict": "Playing the level…", "is_dimmed": True, "has_marks": False, "has_advice": False}
    assert overtaken["meanwhile"] == meanwhile


def test_the_tab_may_close_and_the_editor_quit_during_a_job(seen):
    assert (seen["close_while_busy"], seen["quit_while_busy"]) == (1, 1)


def test_the_dock_names_the_rules_and_follows_their_file(seen, rules):
    assert seen["advice"]["before"]["rules"] == "Rules: classic, built in"
    lacking, damaged, theirs = (seen["rules"][name] for name in rules)
    assert lacking["rules"] == "Rules: ogres, from towerforge.rules.json" and "'boss'" in lacking["message"]
    assert damaged["message"].startswith("The rules from towerforge.rules.json are not valid: line ")
    assert (theirs["rules"], theirs["message"]) == ("Rules: bridges, from towerforge.rules.json", "")
    assert theirs["hash"] == seen["explanation"]["hash"] == rules["theirs"][1]


def test_play_gives_the_unsaved_level_and_the_wave_to_the_projects_own_scene(seen):
    played = seen["play_their_game"]
    assert "Project Settings, under Towerforge > Editor > Play Scene" in played["without_a_scene"]
    assert (played["program"], played["further"]) == (EDITED.replace("\n", "\r\n"), ["--wave=3"])


def test_it_exports_a_model_and_a_scene(seen, project, validate_glb):
    assert seen["export"] == [f"Exported res://levels/bridges.{ending}." for ending in ("tscn", "glb")]
    assert validate_glb(project / "levels/bridges.glb")["issues"]["numErrors"] == 0
    scene = (project / "levels/bridges.tscn").read_text()
    assert (scene.count('type="Path3D"'), scene.count('type="Marker3D"')) == (2, 6)
    assert "ext_resource" not in scene
    assert 'resource_name = "teal_lighthouse"' in scene


def test_a_brief_becomes_a_new_file_for_the_projects_rules_and_opens(seen, project):
    assert seen["generate"].get("path") == "res://levels/level_1.level", seen["generate"]
    program = (project / "levels/level_1.level").read_text()
    assert program == seen["explanation"]["program"]
    assert "size 9x8" in program and "troll" in program


def test_a_broken_level_opens_and_says_what_is_wrong(seen):
    assert "line 2: 'raod' is not a statement" in seen["broken"]["message"]
    assert seen["broken"]["mended"] == ""


def test_a_road_is_removed_unless_another_joins_it(seen):
    assert "'join' follows an earlier road" in seen["broken"]["without_the_first_road"]
    expected = EDITED.replace("road 11 4\n  go west 2\n  join\n", "").replace("\n", "\r\n")
    assert seen["broken"]["without_the_second_road"] == expected
