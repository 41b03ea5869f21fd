"""What users stored with the release opens whole."""

import json
import sqlite3
import struct
from contextlib import closing

import pytest
import surface
from samples import towerforge
from serving import serving, until

from python_agent import Order, generate, load_settings, playtest
from python_agent.levels.brief import overlap, road_cells

pytestmark = pytest.mark.usefixtures("files")
# The release measured with this panel.
PANEL_1 = "--set=environment.panel=1"


def succeeding(*words):
    done = towerforge(*words)
    assert done.returncode == 0, done.stderr
    return done.stdout


def within(old, new):
    """Whether `new` has all of `old`. An object may have gained fields."""
    if isinstance(old, dict):
        return all(name in new and within(value, new[name]) for name, value in old.items())
    if isinstance(old, list):
        return len(old) == len(new) and all(map(within, old, new))
    return new == (pytest.approx(old) if isinstance(old, float) else old)


def extras_by_node(path):
    content = path.read_bytes()
    document = json.loads(content[20 : 20 + struct.unpack_from("<I", content, 12)[0]])
    return {node["name"]: node.get("extras", {}) for node in document["nodes"]}


def test_a_program_exports_the_same_json_and_the_same_named_nodes(files, recorded):
    succeeding("export", "level/valley.level", "--to=json,glb", "--out=again", PANEL_1)
    assert within(recorded("level/valley.json"), json.loads((files / "again/valley.json").read_text()))
    assert within(*(extras_by_node(files / folder / "valley.glb") for folder in ("level", "again")))


@pytest.mark.parametrize("ending", ["json", "tmx"])
def test_level_json_and_tiled_maps_import_as_the_same_level(files, recorded, godot, ending):
    succeeding("import", f"level/valley.{ending}", "--out=back.level")
    stored = recorded("level/valley.json")
    del stored["playtest"]
    assert within(stored, godot.inspect([(files / "back.level").read_text()])[0]["level"])


def test_the_program_in_a_glb_builds_the_level_beside_it(files, godot):
    extras = extras_by_node(files / "level/valley.glb")["Level"]
    [found] = godot.inspect([extras.pop("program")])
    del extras["playtest"]
    assert within(extras, found["level"])


def test_an_exported_picture_still_stands_for_its_level(files, recorded):
    generate("like", Order(like="level/valley.png", tries=40), formats="json")
    old, new = recorded("level/valley.json"), json.loads((files / "like/level_001.json").read_text())
    assert new["size"] == old["size"]
    assert overlap(road_cells(old), road_cells(new)) >= 0.7


@pytest.mark.parametrize("name", ["settings.toml", "settings.yaml"])
def test_settings_load_to_the_same_values(recorded, name):
    assert within(recorded("settings.json"), load_settings(name, environ={}).model_dump(mode="json"))


def test_a_level_in_a_pack_keeps_its_theme_and_skins(files, recorded, validate_glb):
    pack = "--pack=docs/examples/harbour"
    succeeding("export", "dressed/level_001.level", pack, "--to=json,glb", "--out=again", PANEL_1)
    stored = recorded("dressed/level_001.json")
    assert stored["skins"] and within(stored, json.loads((files / "again/level_001.json").read_text()))
    assert validate_glb(files / "again/level_001.glb")["issues"]["numErrors"] == 0


def test_ratings_are_all_there_and_more_can_be_added(recorded):
    assert within(recorded("ratings.json"), json.loads(succeeding("rate", "rated", "--json")))
    assert towerforge("rate", "rated", "--cli", "--rater=new", input="a\nq\n").returncode == 0
    with closing(sqlite3.connect("rated/ratings.sqlite")) as database:
        assert database.execute("SELECT count(*) FROM ratings").fetchone() == (32,)


@pytest.mark.slow
def test_a_server_finishes_the_jobs_of_a_killed_one_and_has_every_route(recorded):
    with serving("serve", "--workspace=workspace") as server:
        until(lambda: all(job["state"] not in ("queued", "running") for job in server.get("/jobs").json()))
        played, interrupted, done = (
            server.get(f"/jobs/{one['id']}").json() for one in server.get("/jobs").json()
        )
        assert within(recorded("job.json"), done)
        assert [(job["state"], job["starts"]) for job in (interrupted, played)] == [("done", 2), ("done", 1)]
        assert played["result"][0]["difficulty"] == playtest(["level/valley.level"])[0]["difficulty"]
        assert server.get(f"/sets/{interrupted['id']}/levels/level_002.json").json()["size"] == [9, 8]
        assert server.get(f"/sets/{done['id']}/levels/level_001.glb").content[:4] == b"glTF"
        routes = surface.routes(server.get("/openapi.json").json())
    for name, route in recorded("surface.json")["routes"].items():
        assert within(route, routes[name]), name
        for part in ("parameters", "body"):
            assert not any(routes[name][part][new] for new in routes[name][part].keys() - route[part])


def test_a_finished_designer_and_its_reviser_generate_in_a_packs_skins(files):
    settings = load_settings(None, ["art.packs=docs/examples/harbour"])
    order = Order(count=8, difficulty=(0.15, 0.75))
    made = generate(
        "made", order, policy="finished/designer/designer.onnx", formats="json", settings=settings
    )
    assert (len(made.levels), made.revised > 0) == (8, True)
    assert "skin tower" in (files / "made/level_001.level").read_text()
    assert json.loads(succeeding("status", "finished/designer", "--json"))["state"] == "finished"


def test_a_finished_defender_plays_the_same_game(recorded):
    played = playtest(["level/valley.level"], player="finished/defender/defender.onnx")
    assert played[0]["winnable"] and within(recorded("defended.json"), played)


@pytest.mark.slow
def test_a_stopped_run_writes_and_plays_levels_as_it_is(files, tmp_path):
    stopped, level = files / "stopped", files / "level/valley.level"
    made = towerforge(
        "generate", "--policy", stopped / "designer", "--out", tmp_path / "a", "--to=json", "--json"
    )
    assert json.loads(made.stdout)["tried"] > 0
    checkpoint = stopped / "defender/checkpoints/checkpoint-000005.pt"
    assert "lives_lost_share" in towerforge("playtest", level, "--player", checkpoint, "--json").stdout
    refused = towerforge("generate", "--policy", checkpoint, "--out", tmp_path / "b")
    assert (refused.returncode, "trains the defender" in refused.stderr) == (2, True)


@pytest.mark.parametrize("agent", [pytest.param("designer", marks=pytest.mark.slow), "defender", "own"])
def test_a_stopped_run_resumes_and_ends_with_all_its_files_and_fields(files, recorded, agent):
    run, fields = files / "stopped" / agent, recorded("surface.json")["fields"]
    before = (run / "metrics.jsonl").read_text()
    succeeding("train", f"--run={run}", f"--agent={agent}")
    lines, summary = (run / "metrics.jsonl").read_text(), json.loads((run / "summary.json").read_text())
    rows = list(map(json.loads, lines.splitlines()))
    assert lines.startswith(before)
    assert [row["episodes"] for row in rows if row["stage"] == "ppo"][-3:] == [16, 24, 32]
    assert summary.get("panel", 1) == 1
    assert (summary["episodes"], summary["onnx_difference"] < 1e-4) == (32, True)
    assert set(fields[f"{agent} summary"]) <= surface.fields(summary)
    assert set(fields[f"{agent} metrics"]) <= surface.fields(rows)
    assert set(fields[f"{agent} files"]) <= {path.name for path in run.iterdir()}
