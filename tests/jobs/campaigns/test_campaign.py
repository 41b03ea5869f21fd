import json
import shutil
from itertools import pairwise

import pytest
from conditions import broken_conditions
from filelock import FileLock
from samples import towerforge

from python_agent import InputError, Stopped, TowerforgeError, campaign, load_settings
from python_agent.engine.bridge.client import GodotClient
from python_agent.jobs.campaigns.description import plan, read_description

SMALL = """\
format = 1
rules = "keep"
levels = 4
difficulty = [0.15, 0.4]
waves = [5, 7]
size = ["9x8", "12x9"]
roads = [1, 2]
themes = ["snow", "desert"]

[unlock]
bat = 3

[level.2]
waves = 6
theme = "meadow"
"""


def programs(folder):
    return {path.name: path.read_text() for path in sorted(folder.glob("*.level"))}


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    folder = tmp_path_factory.mktemp("campaign")
    (folder / "small.toml").write_text(SMALL)
    done = towerforge("campaign", "small.toml", "--out=<b>out", "--to=csv", cwd=folder)
    assert done.returncode == 0, done.stderr
    return folder


@pytest.fixture
def copy(finished, tmp_path):
    shutil.copytree(finished / "<b>out", tmp_path / "out")
    shutil.copy(finished / "small.toml", tmp_path)
    return tmp_path


@pytest.fixture(scope="module")
def keep():
    with GodotClient(load_settings(None, ["environment.rules=keep"], environ={})) as godot:
        yield godot


def briefs(godot, description, count=None):
    return [
        level.brief.for_the_loop() for level in plan(godot, read_description(description), count, None)[0]
    ]


def test_levels_rise_come_in_chapters_and_bring_things_in(finished):
    out = finished / "<b>out"
    index = json.loads((out / "campaign.json").read_text())
    entries = index["levels"]
    assert (index["complete"], [one["theme"] for one in entries]) == (
        True,
        ["snow", "meadow", "desert", "desert"],
    )
    for one, later in pairwise(entries):
        assert all(later["spending"][line] >= 0.1 for line in later["new_towers"])
        assert later["difficulty"] >= one["difficulty"] - one["difficulty_error"] - later["difficulty_error"]
        assert later["towers"] == [
            line for line in later["towers"] if line in one["towers"] + later["new_towers"]
        ]
    assert ["bat" in one["enemies"] for one in entries] == [False, False, True, True]
    for entry in entries:
        level = json.loads((out / f"{entry['name']}.json").read_text())
        assert broken_conditions(level) == []
        assert set(entry["new_enemies"]) <= set(entry["enemies"])
        rows = (out / f"{entry['name']}.csv").read_text().splitlines()
        assert len(rows) == 1 + sum(group["count"] for wave in level["waves"] for group in wave)
    page = (out / "report.html").read_text()
    assert (page.count("Pressure and losses by wave"), page.count("The map of level")) == (4, 4)
    assert "&lt;b&gt;out" in page
    played = towerforge("playtest", out / "level_001.level", "--rules", out / "rules.json", "--json")
    assert json.loads(played.stdout)[0]["rules"] == index["rules"]


def test_a_stopped_campaign_keeps_its_levels_and_goes_on_to_the_same_ones(finished, tmp_path):
    def stop_after_two(made):
        if len(made.levels) == 2:
            raise KeyboardInterrupt

    with pytest.raises(Stopped, match="2 of 4 levels"):
        campaign(tmp_path, finished / "small.toml", formats="json", callback=stop_after_two)
    assert json.loads((tmp_path / "campaign.json").read_text())["complete"] is False
    first = (tmp_path / "level_001.level").stat().st_mtime_ns
    assert campaign(tmp_path, finished / "small.toml", formats="json").complete
    assert (tmp_path / "level_001.level").stat().st_mtime_ns == first
    assert programs(tmp_path) == programs(finished / "<b>out")


def test_one_level_is_redone_alone_with_all_its_files(copy):
    before, schedule = programs(copy / "out"), (copy / "out/level_003.csv").read_text()
    assert (
        towerforge("campaign", "small.toml", "--out=out", "--redo=3", "--to=json", cwd=copy).returncode == 0
    )
    assert [name for name, text in programs(copy / "out").items() if text != before[name]] == [
        "level_003.level"
    ]
    assert (copy / "out/level_003.csv").read_text() != schedule


def test_a_folder_that_holds_something_else_is_left_alone(copy):
    def refusal(*words):
        done = towerforge("campaign", "small.toml", "--out=out", *words, cwd=copy)
        assert done.returncode == 2
        return done.stderr

    before = programs(copy / "out")
    assert "holds another campaign" in refusal("--seed=1")
    assert "has levels 1 to 4" in refusal("--redo=5")
    with FileLock(copy / "out/.lock"):
        assert "another command is writing" in refusal()
    (copy / "small.toml").write_text(SMALL.replace("waves = 6", "waves = 8"))
    assert "add --redo 2" in refusal()
    (copy / "out/campaign.json").write_text("{")
    assert "is damaged" in refusal()
    (copy / "out/campaign.json").unlink()
    assert "add --force" in refusal()
    assert programs(copy / "out") == before


@pytest.mark.parametrize("count", [1, 3, 12, 20, 200])
def test_towers_and_enemies_come_one_or_two_at_a_time_and_never_before_their_answer(keep, count):
    planned = briefs(keep, {"unlock": {"arrow": 1, "bat": 4, "shade": 5}}, count)
    assert all(len(one["new_towers"] + one["new_enemies"]) <= 2 for one in planned[1:])
    assert (len(planned[0]["towers"]), len(planned[0]["enemies"])) == (2, 2)
    assert [number for number, one in enumerate(planned, 1) if "bat" in one["new_enemies"]] == [4] * (
        count >= 4
    )
    if count >= 12:
        assert (len(planned[-1]["towers"]), len(planned[-1]["enemies"]), planned[-1]["pacing"]) == (
            6,
            10,
            "boss",
        )


def test_an_enemy_brings_the_tower_that_it_needs(keep):
    planned = briefs(keep, {"unlock": {"barracks": 1, "mortar": 1, "bat": 2}})
    assert set(planned[1]["new_towers"]) & {"arrow", "poison", "lightning"}


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("crlf.toml", b"\xef\xbb\xbf" + SMALL.replace("\n", "\r\n").encode()),
        (
            "CAPS.TOML",
            SMALL.replace("levels", "Levels")
            .replace("bat", "BAT")
            .replace("9x8", "9 X 8")
            .replace("snow", "Snow")
            .encode(),
        ),
        (
            "c.yaml",
            b"levels: 4\ndifficulty: [0.15, 0.4]\nwaves: [5, 7]\nsize: [9x8, 12x9]\nroads: [1, 2]\n"
            b"themes: snow, desert\nunlock: {bat: 3}\nlevel:\n  2: {waves: 6, theme: meadow}\n",
        ),
    ],
)
def test_a_description_as_people_save_it_means_the_same(keep, finished, tmp_path, name, content):
    (tmp_path / name).write_bytes(content)
    assert briefs(keep, tmp_path / name) == briefs(keep, finished / "small.toml")


@pytest.mark.parametrize(
    ("description", "complaint"),
    [
        ({"levls": 3}, "did you mean 'levels'"),
        ({"levels": 201}, "from 1 to 200"),
        ({"format": 2}, "upgrade"),
        ({"difficulty": [0.8, 0.1]}, "a pair that rises"),
        ({"size": "40x9"}, "sides of 7 to 32"),
        ({"waves": [2, 9]}, "Level 1: the brief needs as its waves"),
        ({"themes": ["lava"]}, "one of meadow"),
        ({"unlock": {"bta": 2}}, "no tower or enemy 'bta'"),
        ({"unlock": {"longbow": 2}}, "unlocks its line, arrow"),
        ({"unlock": {"bat": 0}}, "at a level's number"),
        ({"unlock": {"bat": 2, "arrow": 5, "poison": 5, "lightning": 5}}, "unlock it later"),
        ({"level": {"13": {"waves": 9}}}, "has no level 13"),
        ({"level": {"2": {"wave": 9}}}, "did you mean waves"),
        ({"level": {"2": {"pacing": "steep"}}}, "give rising"),
    ],
)
def test_a_bad_description_names_its_fault(keep, description, complaint):
    with pytest.raises(InputError, match=complaint):
        briefs(keep, description)


@pytest.mark.slow
def test_with_no_description_it_makes_twelve_levels_whose_waves_differ(tmp_path):
    made = campaign(tmp_path, formats="json")
    levels = [json.loads((tmp_path / f"{one.name}.json").read_text()) for one in made.levels]
    waves = [
        str([(group["enemy"], group["count"]) for group in wave]) for one in levels for wave in one["waves"]
    ]
    assert (len(levels), made.complete) == (12, True)
    assert len(set(waves)) >= 0.75 * len(waves)


def test_more_tries_are_the_same_campaign(copy):
    before = programs(copy / "out")
    (copy / "small.toml").write_text("tries = 50\n" + SMALL)
    assert campaign(copy / "out", copy / "small.toml", formats="csv").complete
    assert programs(copy / "out") == before


def test_force_loses_nothing_until_it_has_a_level_and_never_a_file_of_the_users(copy):
    before, note = programs(copy / "out"), copy / "out/level_001.txt"
    note.write_text("mine")
    with pytest.raises(TowerforgeError):
        campaign(copy / "out", {"levels": 1}, formats="csv", force=True, playtester="false")
    assert programs(copy / "out") == before
    campaign(copy / "out", {"levels": 1, "size": "10x10"}, formats="csv", force=True)
    assert (list(programs(copy / "out")), note.read_text()) == (["level_001.level"], "mine")


def test_a_name_is_taken_as_the_rules_file_spells_it(tmp_path):
    rules = "format = 2\n[[towers]]\nname = 'gun'\ncost = 50\ndamage = 10\n"
    rules += "".join(
        f"[[enemies]]\nname = '{name}'\nhealth = 30\nspeed = 1\n" for name in ("rat", "Fire Imp")
    )
    (tmp_path / "rules.toml").write_text(rules)
    asked = {"levels": 3, "unlock": {"Fire Imp": 3}, "level": {2: {"enemies": ["Fire Imp"]}}}
    with GodotClient(
        load_settings(None, [f"environment.rules={tmp_path / 'rules.toml'}"], environ={})
    ) as godot:
        assert [one["enemies"] for one in briefs(godot, asked)] == [
            ["rat"],
            ["fire_imp"],
            ["rat", "fire_imp"],
        ]
