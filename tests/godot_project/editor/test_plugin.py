"""One sitting in the real editor, by mouse and keyboard, on a copy of the project."""

import json
import shutil
from pathlib import Path

import pytest
from samples import HARBOUR
from windows import copy_of_project, run_in_window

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
SCENES = ["open", "map", "waves", "undo", "playtest", "play", "save", "generate", "broken", "export"]
PLUGIN = '[plugin]\nname="Test"\ndescription=""\nauthor=""\nversion="1"\nscript="../../tests/edit_level.gd"\n'


def windows_file(text: str) -> bytes:
    return text.replace("\n", "\r\n").encode("utf-8-sig")


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    folder = copy_of_project(tmp_path_factory.mktemp("editor") / "my game")
    (folder / "levels/bridges.level").write_bytes(windows_file(TYPED))
    (folder / "levels/broken.level").write_text("size 8x8\nraod 0 1\n")
    (folder / "addons/driver").mkdir()
    (folder / "addons/driver/plugin.cfg").write_text(PLUGIN)
    shutil.copy(Path(__file__).with_name("witness.gd"), folder)
    settings = (folder / "project.godot").read_text()
    ours = '"res://addons/towerforge_editor/plugin.cfg"'
    settings = settings.replace(ours, f'{ours}, "res://addons/driver/plugin.cfg"')
    settings += '\n[autoload]\nWitness="*res://witness.gd"\n'
    # An extracted texture would be imported a second time, at a moment that the test cannot know.
    settings += '[importer_defaults]\nscene={"gltf/embedded_image_handling": 3}\n'
    (folder / "project.godot").write_text(settings)
    return folder


@pytest.fixture(scope="module")
def seen(project):
    request = {
        "level": "res://levels/bridges.level",
        "broken": "res://levels/broken.level",
        "scenes": SCENES,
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


def test_the_playtest_is_the_panels_and_its_leaks_add_up(seen, godot):
    shown, report = seen["playtest"], godot.playtest([UNDRESSED], [0])[0]
    lost = sum(shown["by_road"])
    assert lost > 0
    assert shown["verdict"].startswith(f"Difficulty {report['difficulty']:.2f}. Winnable.")
    assert shown["graph"] == pytest.approx([share * 20 for share in report["per_wave"]])
    assert sum(shown["by_kind"].values()) == lost
    # Ten of the games are watched.
    assert lost / (10 * 20) == pytest.approx(report["difficulty"], abs=0.1)
    assert shown["has_overlay"]
    first_road = shown["arrivals"][: len(godot.inspect([UNDRESSED])[0]["level"]["roads"][0])]
    assert first_road == sorted(first_road, reverse=True)
    assert first_road[0] > first_road[-1]


def test_play_from_here_starts_the_unsaved_level_at_that_wave(seen):
    expected = {"gold_at_start": 333, "waves_played": 2, "has_towers": True, "is_the_persons_turn": True}
    assert seen["play"] == expected


def test_it_exports_a_model_and_a_scene(seen, project, validate_glb):
    assert seen["export"] == [f"Exported res://levels/bridges.{ending}." for ending in ("tscn", "glb")]
    assert validate_glb(project / "levels/bridges.glb")["issues"]["numErrors"] == 0
    scene = (project / "levels/bridges.tscn").read_text()
    assert (scene.count('type="Path3D"'), scene.count('type="Marker3D"')) == (2, 6)
    assert "ext_resource" not in scene
    assert 'resource_name = "teal_lighthouse"' in scene


def test_a_brief_becomes_a_new_file_and_opens(seen, project, godot):
    assert seen["generate"].get("path") == "res://levels/level_1.level", seen["generate"]
    level = godot.inspect([(project / "levels/level_1.level").read_text()])[0]["level"]
    assert level["size"] == [9, 8]


def test_a_broken_level_opens_and_says_what_is_wrong(seen):
    assert "line 2: 'raod' is not a statement" in seen["broken"]["message"]
    assert seen["broken"]["mended"] == ""


def test_a_road_is_removed_unless_another_joins_it(seen):
    assert "'join' follows an earlier road" in seen["broken"]["without_the_first_road"]
    expected = EDITED.replace("road 11 4\n  go west 2\n  join\n", "").replace("\n", "\r\n")
    assert seen["broken"]["without_the_second_road"] == expected
