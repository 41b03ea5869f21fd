import json
import subprocess
import sys
from itertools import combinations
from unittest.mock import patch

import pytest
from conditions import broken_conditions
from PIL import Image, ImageDraw
from samples import WINDING, towerforge

from python_agent import InputError, Order, generate, load_settings, playtest
from python_agent.levels.brief import cells_of, overlap, road_cells
from python_agent.levels.kept import PARTS, Kept
from python_agent.paths import CLASSIC_DESIGNER, ROOT

SMALL = load_settings(None, ["render.width=160", "render.height=120"], environ={})
KEEP = load_settings(None, ["environment.rules=keep"], environ={})


def levels_in(folder):
    return [json.loads(path.read_text()) for path in sorted(folder.glob("*.json"))]


def made(folder, formats="json", settings=SMALL, **order):
    # The report's pictures take a third of a small order's time. The command's test looks at them.
    with patch("python_agent.jobs.generation.delivery._draw_report"):
        delivery = generate(folder, Order(**order), formats=formats, settings=settings)
    assert not delivery.shortfall
    return levels_in(folder)


@pytest.fixture
def source(tmp_path):
    (tmp_path / "source.level").write_text(WINDING)
    return tmp_path / "source.level"


def test_shards_fill_one_folder_with_their_own_parts_of_a_campaign(tmp_path):
    for part in (2, 1):
        levels = made(tmp_path, count=5, difficulty=(0.15, 0.75), shard=(part, 2))
    assert [path.stem for path in sorted(tmp_path.glob("*.level"))] == [f"level_00{n}" for n in range(1, 6)]
    reports = [json.loads((tmp_path / f"report/shard_{part}/summary.json").read_text()) for part in (1, 2)]
    asked = [sorted(level["asked"] for level in report["levels"]) for report in reports]
    assert asked == [[0.15, 0.3], [0.45, 0.6, 0.75]]
    assert len({road_cells(level) for level in levels}) == 5
    with pytest.raises(InputError, match="level_003"):
        made(tmp_path, count=5, shard=(2, 2))
    with pytest.raises(InputError, match="--shard 3/2"):
        Order(count=5, shard=(3, 2))


def test_no_game_is_spent_on_a_road_that_misses_its_brief(tmp_path):
    delivery = generate(tmp_path, Order(size=(7, 7), road_length=45, tries=5), formats="json")
    assert (delivery.tried, delivery.games, list(delivery.flaws)) == (5, 0, ["road_length"])
    assert "cells, not 45" in delivery.shortfall


def test_the_command_writes_usable_levels_to_the_whole_brief(tmp_path, godot, validate_glb):
    brief = [
        "--size",
        "13X9",
        "--difficulty",
        "0.55",
        "--road-length",
        "28",
        "--roads",
        "2",
        "--theme",
        "Snow",
    ]
    done = towerforge(
        "generate",
        "--out",
        tmp_path,
        "--count",
        4,
        *brief,
        "--resources",
        2.5,
        "--set",
        "render.width=160",
        "--json",
    )

    assert done.returncode == 0, done.stderr
    assert [row["name"] for row in json.loads(done.stdout)["levels"]] == [
        f"level_00{n}" for n in (1, 2, 3, 4)
    ]
    levels = levels_in(tmp_path)
    programs = [path.read_text() for path in sorted(tmp_path.glob("*.level"))]
    for level, report in zip(
        levels, godot.playtest(programs, [level["playtest"]["seed"] for level in levels]), strict=True
    ):
        assert (level["size"], level["theme"], len(level["roads"]), len(level["resources"])) == (
            [13, 9],
            "snow",
            2,
            3,
        )
        assert abs(len(level["roads"][0]) - 28) <= 2.8
        assert level["playtest"]["difficulty"] == pytest.approx(0.55, abs=0.05001)
        for figure in ("difficulty", "difficulty_error", "pressure"):
            assert report[figure] == level["playtest"][figure]
        assert report["real_game"]
    assert all(
        one["won"] for one in godot.replay(programs, [level["playtest"]["replay"] for level in levels])
    )
    assert all(overlap(*map(road_cells, pair)) < 0.6 for pair in combinations(levels, 2))
    assert validate_glb(tmp_path / "level_004.glb")["issues"]["numErrors"] == 0
    assert Image.open(tmp_path / "level_004.png").width == 160
    assert Image.open(tmp_path / "report/contact_sheet.png").size == (640, 632)
    assert (tmp_path / "report/difficulty.png").exists()


@pytest.mark.slow
def test_the_same_seed_gives_the_same_files_with_any_number_of_engines_and_no_torch(tmp_path):
    def files(name, workers):
        script = (
            "import sys, python_agent as forge;"
            f"settings = forge.load_settings(None, ['engine.workers={workers}']);"
            "order = forge.Order(count=6, seed=5);"
            "forge.generate(sys.argv[1], order, formats='glb', settings=settings);"
            "assert 'torch' not in sys.modules"
        )
        subprocess.run([sys.executable, "-c", script, tmp_path / name], check=True, timeout=120)
        return {path.name: path.read_bytes() for path in (tmp_path / name).rglob("*.*")}

    first = files("first", 1)
    assert first == files("again", 2)
    made(tmp_path / "other", count=6, seed=6)
    assert first["level_001.level"] != (tmp_path / "other/level_001.level").read_bytes()


def test_a_campaign_rises(tmp_path):
    difficulties = [
        level["playtest"]["difficulty"] for level in made(tmp_path, count=7, difficulty=(0.15, 0.75))
    ]
    assert difficulties == sorted(difficulties)
    assert difficulties == pytest.approx([0.15 + 0.1 * step for step in range(7)], abs=0.1001)


@pytest.mark.parametrize(
    "parts", [("roads",), ("roads", "slots", "theme"), ("slots", "scenery"), ("waves", "lives")]
)
def test_kept_parts_stay_and_the_rest_is_redone(tmp_path, source, godot, parts):
    original = godot.inspect([WINDING])[0]["level"]
    for level in made(tmp_path / "out", count=2, source=source, keep=parts):
        assert all(level[part] == original[part] for part in ("size", *parts))
        assert any(level[part] != original[part] for part in ("roads", "slots", "waves"))


def test_a_kept_rectangle_stays_and_the_road_goes_on_from_it(tmp_path, source, godot):
    kept = Kept(WINDING, godot.inspect([WINDING])[0]["level"], rectangle=(0, 0, 5, 3))
    levels = made(tmp_path / "out", count=3, source=source, keep=["5x3+0+0"])
    assert all(kept.holds_in(level) for level in levels)
    assert any(level["roads"] != kept.level["roads"] for level in levels)


def test_levels_follow_a_sketch_in_any_colours(tmp_path):
    corners = [(0, 1), (7, 1), (7, 4), (2, 4), (2, 8), (8, 8)]
    sketch, grid = Image.new("RGB", (900, 600), "#203050"), Image.new("1", (10, 10))
    ImageDraw.Draw(sketch).line([(x * 90 + 45, y * 60 + 30) for x, y in corners], "orange", 22)
    ImageDraw.Draw(grid).line(corners, 1)
    sketch.save(tmp_path / "sketch.JPG")
    drawn = cells_of((x, y) for x in range(10) for y in range(10) if grid.getpixel((x, y)))

    levels = made(tmp_path / "out", count=3, like=tmp_path / "sketch.JPG")

    assert min(overlap(road_cells(level), drawn) for level in levels) >= 0.7
    assert all(overlap(*(cells_of(one["slots"]) for one in pair)) < 0.6 for pair in combinations(levels, 2))


@pytest.mark.slow
def test_an_exported_picture_stands_for_its_level(tmp_path):
    [first] = made(tmp_path / "first", "png", size=(12, 8))
    [second] = made(tmp_path / "second", like=tmp_path / "first/level_001.png", difficulty=0.6)
    assert second["size"] == [12, 8]
    assert overlap(road_cells(first), road_cells(second)) >= 0.7


def test_a_brief_that_cannot_be_met_gets_its_reason_and_the_nearest_level(tmp_path, godot):
    done = towerforge(
        "generate", "--out", tmp_path, "--size", "7x7", "--road-length", 48, "--count", 2, "--tries", 3
    )

    assert (done.returncode, done.stdout, levels_in(tmp_path)) == (1, "", [])
    assert "missed the road length" in done.stderr
    nearest = godot.inspect([(tmp_path / "report/nearest.level").read_text()])[0]["level"]
    assert f"its road has {len(nearest['roads'][0])} cells" in done.stderr


@pytest.mark.parametrize(
    ("order", "complaint"),
    [
        ({"size": (6, 30)}, "sides from 7 to 32"),
        ({"waves": 4}, "--waves 4: give a value from 5 to 50"),
        ({"pacing": "1,x"}, "give rising, peaks, boss"),
        ({"pacing": [1, float("nan")]}, "give rising, peaks, boss"),
        ({"enemies": ["flyng"]}, "did you mean flying"),
        ({"enemies": ["flying"], "towers": ["cannon"]}, "none of its towers"),
        ({"source": True, "keep": ["waves"], "waves": 7}, "the kept waves decide"),
        ({"difficulty": float("nan")}, "--difficulty nan"),
        ({"difficulty": (0.7, 0.2)}, "lower value first"),
        ({"count": 0}, "--count 0"),
        ({"theme": "dessert"}, "did you mean desert"),
        ({"like": "none.png"}, "no such file"),
        ({"keep": ["roads"]}, "go together"),
        ({"source": True, "keep": ["road"]}, "did you mean roads"),
        ({"source": True, "keep": ["9x9+4+0"]}, "10x8 map"),
        ({"source": True, "keep": ["roads"], "road_length": 40}, "--road-length: what is kept"),
    ],
)
def test_a_bad_order_is_refused_and_writes_nothing(tmp_path, source, order, complaint):
    with pytest.raises(InputError, match=complaint):
        generate(tmp_path / "out", Order(**order | ({"source": source} if "source" in order else {})))
    assert not (tmp_path / "out").exists()


def test_files_are_replaced_only_when_told_to(tmp_path):
    (tmp_path / "level_001.level").write_text("mine")
    refused = towerforge("generate", "--out", tmp_path)
    assert (refused.returncode, "--force" in refused.stderr) == (2, True)
    assert (tmp_path / "level_001.level").read_text() == "mine"
    generate(tmp_path, formats="level", force=True)
    assert (tmp_path / "level_001.level").read_text().startswith("level 1")


@pytest.mark.parametrize("settings", [SMALL, KEEP], ids=["classic", "keep"])
def test_levels_meet_every_condition_by_an_independent_check(tmp_path, settings):
    levels = made(tmp_path, settings=settings, count=5, difficulty=(0.2, 0.65), size=(14, 10), roads=2)
    assert [broken_conditions(level) for level in levels] == [[]] * 5
    kinds = {group["enemy"] for level in levels for wave in level["waves"] for group in wave}
    assert len(kinds) == (10 if settings is KEEP else 5)
    if settings is KEEP:
        assert {group["health"] for one in levels for wave in one["waves"] for group in wave} <= set(
            range(80, 126)
        )


def test_a_level_does_not_depend_on_the_count_or_the_shard(tmp_path):
    whole = made(tmp_path / "whole", count=6, size=(7, 7), waves=5, seed=3)
    assert made(tmp_path / "few", count=2, size=(7, 7), waves=5, seed=3) == whole[:2]
    assert made(tmp_path / "part", count=6, size=(7, 7), waves=5, seed=3, shard=(2, 2)) == whole[3:]
    assert all(overlap(*map(road_cells, pair)) < 0.6 for pair in combinations(whole, 2))


def test_waves_keep_to_the_number_the_curve_and_the_lists(tmp_path):
    asked = {"waves": 7, "enemies": ["Fast", "boss", "normal"], "towers": ["ARCHER", "cannon"]}
    [boss] = made(tmp_path / "boss", pacing="Boss", **asked)
    assert (len(boss["waves"]), boss["towers"]) == (7, ["archer", "cannon"])
    kinds = [{group["enemy"] for group in wave} for wave in boss["waves"]]
    assert (set().union(*kinds[:-1]), "boss" in kinds[-1]) == ({"fast", "normal"}, True)
    [own] = made(tmp_path / "own", pacing="1, 3, 5, 2, 1", waves=5)
    pressure = own["playtest"]["pressure"]
    assert pressure.index(max(pressure)) == 2


def test_what_a_brief_rules_out_is_waived_and_said(tmp_path):
    done = towerforge("generate", "--out", tmp_path, "--size=16x16", "--road-length=14", "--to=json")
    assert done.returncode == 0, done.stderr
    assert "far from any road; waived" in done.stderr
    assert "far from" in json.loads((tmp_path / "report/summary.json").read_text())["levels"][0]["waived"][0]


def test_kept_waves_may_have_any_enemy_of_the_rules(tmp_path):
    source = ROOT / "godot_project/levels/keep/1_border_watch.level"
    [level] = made(tmp_path, settings=KEEP, source=source, keep=["waves", "roads", "slots"], difficulty=0.3)
    assert level["playtest"]["difficulty"] == pytest.approx(0.3, abs=0.1001)
    assert all(
        80 <= group["health"] * level["strength"] / 100 <= 125 for wave in level["waves"] for group in wave
    )


def test_a_designer_of_version_1_writes_under_panel_1_and_says_so(tmp_path):
    done = towerforge("generate", "--out", tmp_path, "--policy", CLASSIC_DESIGNER, "--to=json", "--json")
    assert "panel 1 and the old verdict" in done.stderr
    assert [json.loads(done.stdout)[key] for key in ("verdict", "panel")] == [1, 1]
    assert levels_in(tmp_path)[0]["playtest"]["panel"] == 1
    refused = towerforge("generate", "--out", tmp_path / "more", "--policy", CLASSIC_DESIGNER, "--waves=6")
    assert (refused.returncode, "takes no --waves" in refused.stderr) == (2, True)


def test_an_outside_playtester_gets_its_difficulty_within_the_games_allowed(tmp_path):
    command = f"{sys.executable} {ROOT / 'docs/examples/playtester.py'}"
    delivery = generate(
        tmp_path, Order(count=3, difficulty=0.5), formats="json", playtester=command, games=60
    )
    assert (len(delivery.levels), delivery.games, delivery.panel) == (3, 180, None)
    assert all(level["playtest"]["not_checked"] == ["replay", "cheap_wins"] for level in levels_in(tmp_path))
    reports = playtest(sorted(tmp_path.glob("*.level")), playtester=command, seed=9)
    assert [report["difficulty"] for report in reports] == pytest.approx([0.5] * 3, abs=0.1)


@pytest.mark.slow
def test_the_largest_map_and_the_most_waves(tmp_path):
    [large] = made(tmp_path / "large", size=(32, 32), roads=4, waves=6)
    [long] = made(tmp_path / "long", waves=50)
    assert (broken_conditions(large), broken_conditions(long)) == ([], [])
    assert len(large["slots"]) >= 0.29 * len(road_cells(large))


def test_a_level_that_was_never_won_is_not_delivered_under_a_waiver(tmp_path):
    rules = "format = 2\n[economy]\nhealth_range = [1, 1]\n[[towers]]\nname = 'gun'\ncost = 50\ndamage = 10\n"
    rules += "[[enemies]]\nname = 'rat'\nhealth = 3000\nspeed = 1\nlives = 5\nbounty = 0\n"
    (tmp_path / "hard.toml").write_text(rules)
    options = "--rules=hard.toml", "--size=8x8", "--waves=5", "--tries=2"
    done = towerforge("generate", "--out=out", "--to=json", *options, cwd=tmp_path)
    assert (done.returncode, "never won" in done.stderr, levels_in(tmp_path / "out")) == (1, True, [])


@pytest.mark.slow
@pytest.mark.parametrize(
    "order",
    [
        Order(difficulty=0),
        Order(difficulty=0.9),
        Order(enemies=["boss"], waves=5),
        Order(size=(7, 7), roads=3),
    ],
)
def test_an_order_at_the_limits_is_filled(tmp_path, order):
    [level] = generate(tmp_path, order, formats="json").levels
    assert level.difficulty == pytest.approx(order.difficulty, abs=0.1)


@pytest.mark.slow
def test_levels_that_keep_everything_still_differ(tmp_path):
    generate(tmp_path / "first", formats="json")
    order = Order(count=3, source=tmp_path / "first/level_001.level", keep=PARTS)
    assert not generate(tmp_path / "out", order, formats="json").shortfall
    assert len({path.read_text() for path in (tmp_path / "out").glob("*.level")}) == 3


def test_too_few_games_for_the_panel_are_refused(tmp_path):
    with pytest.raises(InputError, match="at least 20"):
        generate(tmp_path / "out", games=5)


@pytest.mark.parametrize("parts", [["scenery", "heights"], ["scenery"], ["roads", "slots", "waves", "gold"]])
def test_kept_lines_stay_as_they_were_typed(tmp_path, godot, parts):
    keywords = {
        "scenery": ("water", "trees"),
        "heights": ("hill",),
        "roads": ("road", "go"),
        "slots": ("slot",),
    }
    kept = tuple(word for part in parts for word in keywords.get(part, (part.removesuffix("s"),)))
    lines = [f"{line.upper()}  # é" for line in [*WINDING.splitlines(), "trees 4 2 2", "hill 2 5 2"]]
    (tmp_path / "source.level").write_text("\r\n".join(lines), "utf-8")
    [level] = made(tmp_path / "out", source=tmp_path / "source.level", keep=parts)

    def own(text):
        return [line for line in text if line.strip().lower().startswith(kept)]

    assert own((tmp_path / "out/level_001.level").read_text("utf-8").splitlines()) == own(lines)
    [original] = godot.inspect(["\n".join(lines)])
    assert all(level[part] == original["level"][part] for part in parts)


def test_a_range_is_written_as_it_is_made_and_ends_in_rising_order(tmp_path):
    on_disk = []

    def look(so_far):
        on_disk.append((len(list(tmp_path.glob("*.level"))) >= len(so_far.levels), so_far.tried))

    order = Order(count=10, difficulty=(0.3, 0.35), size=(7, 7), waves=5)
    with patch("python_agent.jobs.generation.delivery._draw_report"):
        delivery = generate(
            tmp_path, order, formats="json", callback=lambda so_far: so_far.levels and look(so_far)
        )
    measured = [level["playtest"]["difficulty"] for level in levels_in(tmp_path)]
    assert measured == sorted(measured) == [level.difficulty for level in delivery.levels]
    assert all(is_there for is_there, _ in on_disk)
    assert on_disk[0][1] < delivery.tried
