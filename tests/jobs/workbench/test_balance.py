import json

from samples import straight, towerforge

from python_agent import balance

LOPSIDED = """
format = 2
towers = [
    { name = "gun", cost = 50, damage = 30, reload = 0.5, reach = 4 },
    { name = "pea", cost = 45, damage = 0.1, reload = 2, reach = 4 },
]
enemies = [{ name = "rat", health = 200, speed = 2 }, { name = "snail", health = 0.05, speed = 0.3 }]
"""


def test_it_finds_the_useless_line_the_one_that_wins_alone_and_the_harmless_enemy(tmp_path):
    (tmp_path / "rules.toml").write_text(LOPSIDED)
    (tmp_path / "a.level").write_text(straight("wave 3 snail\nwave 4 rat", gold=150))
    command = "balance", tmp_path, "--rules", tmp_path / "rules.toml"
    done = towerforge(*command, "--json")
    found = json.loads(done.stdout)
    assert [found[name] for name in ("never_worth_buying", "win_alone", "never_threaten")] == [
        ["pea"],
        ["gun"],
        ["snail"],
    ]
    assert (done.returncode, towerforge(*command, "--strict").returncode) == (0, 1)


def test_a_dearer_tower_moves_levels_and_fails_the_command(levels, patched, tmp_path):
    dearer = patched(tmp_path / "dearer", "towers", "arrow,,70,", "arrow,,140,")
    done = towerforge("balance", levels, "--against", dearer, "--json", "--out", tmp_path / "out")
    rows = json.loads(done.stdout)["levels"]
    assert done.returncode == 1
    assert any(row["moved"] and row["change"] > 0.05 for row in rows)
    assert all(abs(row["against"]["difficulty"] - row["difficulty"] - row["change"]) < 1e-5 for row in rows)
    assert "harder" in (tmp_path / "out/balance.html").read_text()
    assert (
        towerforge("balance", levels / "level_001.level", "--against", dearer, "--tolerance=1").returncode
        == 0
    )


def test_noise_is_no_change(levels, patched, tmp_path):
    same = towerforge("balance", levels / "level_001.level", "--against", "keep")
    assert (same.returncode, "+0.000 ± 0.000, within noise" in same.stdout) == (0, True)
    nudged = patched(tmp_path / "nudged", "towers", "arrow,,70,8,,0.8,", "arrow,,70,8,,0.801,")
    rows = balance(levels, against=nudged)["levels"]
    assert any(row["change"] for row in rows)
    assert not any(row["moved"] for row in rows)


def test_rules_that_break_a_level_fail_it_and_bad_rules_are_bad_input(levels, tmp_path):
    broken = towerforge(
        "balance", levels / "level_001.level", "--against", "classic", "--tolerance=1", "--out", tmp_path
    )
    assert (broken.returncode, "cannot be played under the other rules" in broken.stdout) == (1, True)
    (tmp_path / "bad.toml").write_text("format = 2\ntowers = [{ name = 'gun' }]")
    bad = towerforge("balance", levels, "--against", tmp_path / "bad.toml")
    assert (bad.returncode, "bad.toml" in bad.stderr) == (2, True)
