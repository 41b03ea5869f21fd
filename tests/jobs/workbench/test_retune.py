import json

import pytest
from conditions import broken_conditions
from samples import WINDING, towerforge

from python_agent import InputError, load_settings, playtest, retune


def annotated(path):
    """As a person may have saved it."""
    lines = [f"  {line.upper()}   # line {at}" for at, line in enumerate(path.read_text().splitlines())]
    path.write_bytes("\r\n".join(["\ufeff# Mine é", "", *lines]).encode())


@pytest.mark.slow
def test_levels_come_back_after_a_change_of_price_with_only_their_waves_changed(levels, patched, tmp_path):
    dearer, out = patched(tmp_path / "dearer", "towers", "arrow,,70,", "arrow,,91,"), tmp_path / "out"
    for path in levels.glob("*.level"):
        annotated(path)
    done = towerforge("retune", levels, "--rules", dearer, "--out", out, "--json")
    assert done.returncode == 0, done.stderr
    rows, under = (
        json.loads(done.stdout),
        load_settings(None, [f"environment.rules={out / 'rules.json'}"], environ={}),
    )
    assert any(abs(row["before"] - row["target"]) > 0.05 for row in rows)
    fresh = playtest([row["file"] for row in rows], seed=5, settings=under)
    for row, report in zip(rows, fresh, strict=True):
        before, after = (
            (folder / f"{row['name']}.level").read_bytes().split(b"\r\n") for folder in (levels, out)
        )
        changed = [(old, new) for old, new in zip(before, after, strict=True) if old != new]
        assert all(new.startswith((b"  wave", b"  gold")) and new.endswith(old[-11:]) for old, new in changed)
        assert len(row["changed_waves"]) <= len(changed) <= 4
        assert (
            row["target"]
            == json.loads((levels / f"{row['name']}.json").read_text())["playtest"]["difficulty"]
        )
        assert (row["difficulty"], report["difficulty"]) == (
            pytest.approx(row["target"], abs=0.05),
            pytest.approx(row["target"], abs=0.05 + 2.5 * report["difficulty_error"]),
        )
        assert set(broken_conditions(json.loads((out / f"{row['name']}.json").read_text()))) <= {"cheap"}
    assert json.loads((out / "campaign.json").read_text())["rules"] == fresh[0]["rules"]
    assert "3 of 3 levels are on target" in (out / "retune.html").read_text()
    assert "--force" in towerforge("retune", levels, "--out", out).stderr


def test_levels_that_have_not_moved_stay_byte_for_byte(levels, tmp_path):
    annotated(levels / "level_002.level")
    assert [row["diff"] for row in retune(levels, tmp_path / "out")] == [""] * 3
    assert (tmp_path / "out/level_002.level").read_bytes() == (levels / "level_002.level").read_bytes()


@pytest.mark.parametrize("difficulty", [0.15, 0.6])
def test_a_level_with_no_record_goes_to_the_asked_difficulty(tmp_path, difficulty):
    (tmp_path / "mine.level").write_text(WINDING)
    with pytest.raises(InputError, match="no recorded difficulty"):
        retune(tmp_path, tmp_path / "out")
    done = towerforge(
        "retune", tmp_path / "mine.level", "--difficulty", difficulty, "--out", tmp_path / "out"
    )
    assert (done.returncode, "\n+wave " in done.stdout) == (0, True)
    assert playtest([tmp_path / "out/mine.level"], seed=9)[0]["difficulty"] == pytest.approx(
        difficulty, abs=0.06
    )


def test_a_difficulty_out_of_reach_leaves_the_nearest_and_fails(tmp_path):
    (tmp_path / "mine.level").write_text(
        WINDING.replace("lives 20", "lives 10000").split("wave")[0] + "wave 1 normal"
    )
    done = towerforge("retune", tmp_path, "--difficulty=0.9", "--out", tmp_path / "out")
    assert (done.returncode, "only the nearest" in done.stderr) == (1, True)
    assert json.loads((tmp_path / "out/retune.json").read_text())[0]["on_target"] is False


@pytest.mark.slow
def test_in_their_own_folder_a_miss_replaces_nothing_and_damaged_json_stops_nothing(levels):
    mine = (levels / "level_001.level").rename(levels / "level_001.LEVEL")
    (levels / "level_003.json").write_bytes("{".encode("utf-16"))
    retune(levels / "level_003.level", levels, difficulty=0.3, force=True)
    (levels / "level_002.json").write_text("{")
    before = mine.read_bytes()
    [row] = retune(mine, levels, difficulty=0.99, force=True)
    assert (mine.read_bytes(), row["file"]) == (before, str(levels / "nearest/level_001.LEVEL"))
    assert json.loads(mine.with_suffix(".json").read_text())["target_difficulty"] < 0.3
    assert "1 of 2 levels are on target" in (levels / "retune.html").read_text()
