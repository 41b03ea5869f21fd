import csv
import io
import json
import os
import subprocess

import pytest
from samples import WINDING, command, towerforge

from python_agent import InputError, read_rules, write_rules
from python_agent.config.rules_file import GAMES, rules_json
from python_agent.paths import ROOT

RULES = 'format = 2\ntowers = "towers.csv"\nenemies = "enemies.csv"\n'
TOWERS = [
    ["name", "upgrade_of", "cost", "damage", "reload", "slow", "detects"],
    ["Fire Bow", "", "70", "9", "0.8", "0.25", ""],
    ["007", "Fire Bow", "1200", "12.5", "", "", "yes"],
]
ENEMIES = "name,health,speed,takes.physical,splits_into\nimp,40,1,0.5,\nslime,75,0.7,,imp\n"


def sheet(rows=TOWERS, delimiter=",", **options):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter, **options).writerows(rows)
    return text.getvalue()


def changed(old, new, rows=TOWERS):
    return [[cell.replace(old, new) for cell in row] for row in rows]


@pytest.fixture
def saved(tmp_path):
    def save(towers=None, enemies=ENEMIES, rules=RULES, name="rules.toml"):
        for file, text in {name: rules, "towers.csv": towers or sheet(), "enemies.csv": enemies}.items():
            (tmp_path / file).write_bytes(text if isinstance(text, bytes) else text.encode())
        return tmp_path / name

    return save


@pytest.fixture
def engine_reads(godot):
    def read(path):
        request = {"op": "configure", "rules": rules_json(path), "source": path.name, "environment": {}}
        return godot.simulators.ask(request)["rules"]

    return read


SAVINGS = {
    "semicolons and decimal commas": sheet(changed(".", ","), ";"),
    "quoted decimal commas": sheet(changed(".", ",")),
    "tabs": sheet(delimiter="\t"),
    "a byte-order mark": "\ufeff" + sheet(),
    "old line ends": sheet(lineterminator="\r"),
    "all quoted": sheet(quoting=csv.QUOTE_ALL),
    "capitals": sheet(changed("yes", "true")).upper(),
    "spaced headings": sheet(changed("upgrade_of", " Upgrade of ")).replace(",", ", "),
    "empty rows": sheet([[], TOWERS[0], [""] * 7, TOWERS[1], [], TOWERS[2], [""] * 7]),
    "a title": "sep=;\nTowers, by name and cost\n\n" + sheet(delimiter=";"),
    "an empty first column": sheet([["", *row] for row in TOWERS]),
    "notes": sheet(
        [[*row, note] for row, note in zip(TOWERS, ["Design notes", "a; b,\nc", "1,200"], strict=True)]
    ),
    "notes with no heading": sheet([TOWERS[0], [*TOWERS[1], "cheap"], TOWERS[2]]),
    "percentages": sheet(changed("0.25", "25 %")),
    "grouped thousands": sheet(changed("1200", "1,200")),
    "thousands grouped by points": sheet(changed("1200", "1.200", changed(".", ",")), ";"),
    "thousands grouped by spaces": sheet(changed("1200", "1\u202f200")),
    "short rows": sheet([TOWERS[0], TOWERS[1][:-1], TOWERS[2]]),
}


@pytest.mark.parametrize("saving", SAVINGS)
def test_a_table_as_spreadsheets_save_it_gives_the_same_rules(saved, engine_reads, saving):
    assert engine_reads(saved(SAVINGS[saving])) == engine_reads(saved())


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        (
            {"towers": sheet(changed("damage", "damge"))},
            "towers.csv, row 2, column D (damge)|did you mean 'damage'",
        ),
        ({"towers": "Title\n\n" + sheet(changed("0.8", "fast"))}, "towers.csv, row 4, column E|not 'fast'"),
        ({"towers": sheet(changed("0.25", "25"))}, "row 2, column F|from 0 to 1"),
        ({"towers": sheet(changed("yes", "maybe"))}, "row 3, column G|yes or no"),
        ({"towers": sheet(changed("70", ""))}, "row 2, column C|must be given"),
        ({"towers": sheet(changed("007", "fire bow"))}, "row 3|named twice"),
        ({"towers": "name,upgrade_of,cost\nbow,,1\nb,boww,1"}, "row 3, column B|did you mean 'bow'"),
        ({"towers": "name,upgrade_of,cost\na,b,1\nb,a,1"}, "row 2|loop: a -> b -> a"),
        ({"towers": "name,cost,aim\na,1,strongst"}, "column C|did you mean 'strongest'"),
        ({"towers": "name;cost\na;1,200"}, "row 2, column B|may mean 1.2 or 1200"),
        ({"towers": "name,cost,reload\na,5,1,5"}, "row 2, column D|under no heading"),
        ({"towers": "name,cost,reload,reach\na,5,1,5,\nb,5,1,"}, "row 2|more cells"),
        ({"towers": "name,cost,Cost\na,1,2"}, "row 1, column C|two columns"),
        ({"towers": 'name,cost,notes\na,1,"big\nb,2,small\n'}, "row 2|not closed"),
        ({"towers": "name,cost\na,1\nb,2\nTotal,3"}, "row 4|totals"),
        ({"towers": "a,1\nb,2"}, "no row has the headings"),
        ({"towers": sheet().encode("utf-16")}, "save it as UTF-8"),
        ({"towers": "name,cost\n" + "".join(f"t{at},1\n" for at in range(65))}, "0 to 64 towers"),
        ({"towers": "name,cost\n" + "a,1\n" * 100_000}, "larger than the limit"),
        ({"enemies": "name,health,speed,splits_into\na,1,1,a"}, "enemies.csv, row 2, column D|loop: a -> a"),
        ({"enemies": ENEMIES.replace("physical", "phisical")}, "column D|did you mean 'physical'"),
        ({"enemies": "name,health,speed,immune\na,1,1,slow stn"}, "column D|did you mean 'stun'"),
        ({"rules": RULES + "[economy]\nintrest = 0.1"}, "economy.intrest|did you mean 'interest'"),
        ({"rules": RULES + "[economy]\ngold = nan"}, "economy.gold"),
        ({"rules": RULES.replace("towers.csv", "gone.csv")}, "gone.csv|No such file"),
        ({"rules": RULES.replace("2", "3")}, "newer than this Towerforge"),
        ({"rules": RULES.replace("format = 2", "")}, "format: it must be given"),
        ({"rules": '{"format": 2, "name": "a", "name": "b"}', "name": "r.json"}, "name is set twice"),
        ({"rules": '{"format": 2, "a": ' + "[" * 100_000, "name": "r.json"}, "nested"),
    ],
)
def test_a_mistake_is_named_with_its_place_and_the_fix(saved, engine_reads, files, expected):
    with pytest.raises(InputError) as refusal:
        engine_reads(saved(**files))
    assert [part for part in expected.split("|") if part not in str(refusal.value)] == [], refusal.value


def test_rules_written_in_each_format_are_the_same_game(saved, tmp_path, engine_reads):
    for rules in (read_rules("keep"), read_rules(saved(sheet(changed("007", "=1+1"))))):
        for name in ("a.toml", "b.yaml", "c.json"):
            written = write_rules(rules, tmp_path / name, force=True)
            assert engine_reads(written[0]) == rules.hash
    assert "\n'=1+1," in (tmp_path / "a_towers.csv").read_text()


def test_an_upgrade_has_what_it_does_not_state_from_its_tower(saved):
    bow, upgrade = read_rules(saved()).full["towers"]
    assert upgrade == bow | {
        "name": "007",
        "upgrade_of": "fire_bow",
        "cost": 1200,
        "damage": 12.5,
        "detects": True,
    }


def test_format_1_keeps_its_hash_in_any_file_type(godot, tmp_path, engine_reads):
    (tmp_path / "old.yaml").write_text(json.dumps(json.loads(GAMES["classic"].read_text())))
    assert engine_reads(tmp_path / "old.yaml") == godot.facts["rules"] == "ff92723e8997d826"


def test_a_studio_starts_checks_shows_and_plays_its_rules(tmp_path):
    assert towerforge("rules", "init", "game", cwd=tmp_path).returncode == 0
    assert "exists" in towerforge("rules", "init", "game", cwd=tmp_path).stderr
    towers = tmp_path / "game/towers.csv"
    towers.write_text(towers.read_text().replace("yes", "no"))
    checked = towerforge("rules", "check", "game/rules.toml", cwd=tmp_path)
    assert "lightning: jumps to 2 more" in checked.stdout
    assert (checked.returncode, checked.stderr) == (0, "warning: shade is hidden, and no tower detects\n")
    shown = json.loads(towerforge("rules", "show", "game/rules.toml", "--json", cwd=tmp_path).stdout)
    assert (len(shown["towers"]), len(shown["enemies"])) == (14, 10)

    (tmp_path / "a.level").write_text(
        WINDING.split("wave")[0] + "towers Arrow\nwave 5 wolf gap 0.3 delay 2\n"
    )
    assert (
        towerforge("export", "a.level", "--rules=game", "--to=json", "--out=.", cwd=tmp_path).returncode == 0
    )
    level = json.loads((tmp_path / "a.json").read_text())
    assert (level["towers"], level["waves"][0][0]["gap"], level["waves"][0][0]["delay"]) == (
        ["arrow"],
        0.3,
        2,
    )
    assert {"pressure", "difficulty_error", "cheap_wins"} <= level["playtest"].keys()
    assert towerforge("import", "a.json", "--rules=game", "--out=b.level", cwd=tmp_path).returncode == 0
    assert "towers arrow\nwave 5 wolf gap 0.3 delay 2\n" in (tmp_path / "b.level").read_text()
    assert "did you mean keep" in towerforge("playtest", "a.level", "--rules=kep", cwd=tmp_path).stderr


def test_a_name_is_the_same_however_its_accents_are_composed_and_prints_on_any_terminal(saved, engine_reads):
    assert (
        len({engine_reads(saved(enemies=f"name,health,speed\nZo{e},1,1")) for e in ("\xeb", "e\u0308")}) == 1
    )
    environment = os.environ | {"PYTHONIOENCODING": "ascii"}
    path = saved(enemies="name,health,speed\nZo\xeb,1,1")
    done = subprocess.run(command("rules", "check", path), capture_output=True, env=environment)
    assert (done.returncode, b"zo\\xeb" in done.stdout) == (0, True)


def test_a_hash_sign_starts_a_comment_unless_it_numbers_a_name(saved):
    towers = json.loads(rules_json(saved("name,cost\n#1 Gun,5\n#old,3\n# note")))["towers"]
    assert towers == [{"name": "#1 Gun", "cost": 5}]


@pytest.mark.parametrize("difficulty", [0.2, 0.4])
def test_a_map_is_fitted_under_keep_with_health_in_its_range(tmp_path, difficulty):
    options = "--rules=keep", f"--difficulty={difficulty}", "--out=c.level"
    done = towerforge("import", ROOT / "docs/examples/canyon.tmx", *options, cwd=tmp_path)
    assert float(done.stdout.split()[2]) == pytest.approx(difficulty, abs=0.1)
    assert 80 <= int((tmp_path / "c.level").read_text().split()[-1]) <= 125


def test_a_difficulty_that_more_enemies_cannot_reach_is_warned_of(tmp_path, caplog):
    level = {"size": [12, 3], "roads": [[[x, 1] for x in range(12)]], "slots": [[x, 0] for x in range(12)]}
    level |= {"gold": 600, "lives": 1000, "waves": [[{"enemy": "grunt", "count": 1}]]}
    (tmp_path / "map.json").write_text(json.dumps(level))
    done = towerforge("import", "map.json", "--rules=keep", "--difficulty=0.8", "--out=c.level", cwd=tmp_path)
    assert "no strength gives difficulty 0.80" in done.stderr + caplog.text


@pytest.mark.parametrize("rules", ["classic", "keep", "game"])
def test_exported_rules_keep_their_hash(tmp_path, engine_reads, rules):
    write_rules(read_rules("keep"), tmp_path / "game/rules.toml")
    (tmp_path / "project.godot").touch()
    done = towerforge("rules", "export", rules, cwd=tmp_path)
    original = engine_reads(GAMES.get(rules, tmp_path / "game/rules.toml"))
    assert engine_reads(tmp_path / "towerforge.rules.json") == original
    assert f"hash {original}" in done.stdout


def test_an_export_needs_a_project_valid_rules_and_leave_to_replace(tmp_path):
    (tmp_path / "bad.toml").write_text("format = 2\n")
    assert "no project.godot" in towerforge("rules", "export", "keep", "--out", tmp_path).stderr
    (tmp_path / "project.godot").touch()
    exported = tmp_path / "towerforge.rules.json"
    exported.write_text("theirs")
    for arguments in (["keep"], ["bad.toml", "--force"]):
        assert towerforge("rules", "export", *arguments, cwd=tmp_path).returncode == 2
    assert exported.read_text() == "theirs"
    assert towerforge("rules", "export", "keep", "--force", cwd=tmp_path).returncode == 0
    assert json.loads(exported.read_text())["name"] == "keep"
