import json

import pytest
from PIL import Image
from samples import WINDING, towerforge

from python_agent.levels.export import FORMATS


@pytest.fixture
def level(tmp_path):
    path = tmp_path / "côte v1.2.level"
    path.write_bytes(WINDING.replace("\n", "\r\n").encode("utf-8-sig"))
    return path


def test_playtest_prints_one_json_list(level, godot):
    first, second = json.loads(towerforge("playtest", level, level, "--seed", 3, "--json").stdout)
    assert first == second
    assert first["level"] == str(level)
    assert first["difficulty"] == first["lives_lost_share"] == godot.playtest([WINDING], [3])[0]["difficulty"]
    assert (first["winnable"], first["real_game"], len(first["per_wave"])) == (True, True, 5)
    assert (first["rules"], first["panel"]) == (godot.facts["rules"], godot.facts["panel"])


def test_one_player_reports_no_difficulty(level):
    (report,) = json.loads(towerforge("playtest", level, "--player", "Careless", "--json").stdout)
    assert list(report["by_player"]) == ["careless"]
    assert not {"difficulty", "real_game"} & set(report)


def test_playtest_speaks_plainly_without_json(level):
    assert ": difficulty 0." in towerforge("playtest", level).stdout


def test_export_writes_each_format_under_the_base_name(level, tmp_path, godot, validate_glb):
    out = tmp_path / "out"
    arguments = ["export", level, "--to", "GLB, png,json", "--out", out, "--set", "render.width=320"]
    assert towerforge(*arguments).returncode == 0
    assert validate_glb(out / "côte v1.2.glb")["issues"]["numErrors"] == 0
    assert Image.open(out / "côte v1.2.png").size == (320, 768)
    stored = json.loads((out / "côte v1.2.json").read_text())
    assert {"format", "size", "roads", "slots", "heights", "waves", "gold", "lives"} <= set(stored)
    assert godot.replay([WINDING], [stored["playtest"]["replay"]])[0]["won"]

    (out / "côte v1.2.json").write_text("edited")
    assert "--force" in towerforge(*arguments).stderr
    assert (out / "côte v1.2.json").read_text() == "edited"
    done = towerforge("export", level, "--to", "json", "--out", out, "--force")
    assert done.returncode == 0 and "v1.2.glb stays as it was" in done.stderr
    assert json.loads((out / "côte v1.2.json").read_text()) == stored


@pytest.mark.parametrize(
    "words", [("export", "--to", "json,csv"), ("retune", "--to", "csv", "--difficulty", 0.3)]
)
def test_ctrl_c_among_the_files_leaves_the_folder_as_it_was(tmp_path, monkeypatch, words):
    def interrupt(*_):
        raise KeyboardInterrupt

    (level := tmp_path / "a.level").write_text(WINDING)
    (out := tmp_path / "out").mkdir()
    (out / "a.json").write_text("earlier")
    monkeypatch.setitem(FORMATS, "csv", interrupt)
    done = towerforge(*words, level, "--out", out, "--force")
    assert (done.returncode, "nothing was written" in done.stderr) == (130, True)
    assert {path.name: path.read_text() for path in out.iterdir() if path.name != ".lock"} == {
        "a.json": "earlier"
    }


@pytest.mark.parametrize(
    ("content", "arguments", "message"),
    [
        (WINDING.replace("slot 3 2", "slot 3").encode(), ["playtest"], "bad.level: line 10: write this as"),
        (WINDING.encode("utf-16"), ["playtest"], "bad.level: not UTF-8"),
        (WINDING.encode("utf-16-le"), ["playtest"], "bad.level: not UTF-8"),
        (b"#" * 2**21, ["playtest"], "larger than the limit"),
        (b"", ["playtest", "missing.level"], "missing.level: No such file"),
        (b"", ["playtest", "--player", "nobody"], "careless"),
        (b"", ["export", "--out", "out", "--to", "fbx"], "choose from glb"),
        (b"", ["export", "--out", "out", "other/bad.level"], "several levels are named bad"),
        (WINDING.encode(), ["export", "--out", "bad.level"], "choose another --out"),
    ],
    ids=range(9),
)
def test_bad_input_exits_2_with_the_file_the_place_and_the_fix(tmp_path, content, arguments, message):
    (tmp_path / "bad.level").write_bytes(content)
    result = towerforge(*arguments, "bad.level", cwd=tmp_path)
    assert (result.returncode, result.stdout) == (2, "")
    assert message in result.stderr
    assert "Traceback" not in result.stderr
