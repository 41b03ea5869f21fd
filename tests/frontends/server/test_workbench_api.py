import base64
from pathlib import Path

import pytest
from godot_scripts import run_script
from samples import WINDING
from serving import serving, until

from python_agent.engine.install.project import imported_project

TOWERS, ENEMIES = "name,cost,damage\ngun,50,9\n", "name,health,speed\nrat,25,1\n"


@pytest.fixture(scope="module")
def workspace(tmp_path_factory):
    return tmp_path_factory.mktemp("workbench")


@pytest.fixture(scope="module")
def server(workspace):
    with serving("serve", "--workspace", workspace) as client:
        yield client


def result(server, address, **body):
    job = server.post(address, json=body).json()
    until(lambda: server.get(f"/jobs/{job['id']}").json()["state"] not in ("queued", "running"))
    found = server.get(f"/jobs/{job['id']}").json()
    assert found["state"] == "done", found
    return found


def uploaded(server, files):
    return server.post(
        "/rulesets",
        json={"files": {name: base64.b64encode(text.encode()).decode() for name, text in files.items()}},
    )


@pytest.mark.parametrize(
    ("files", "complaint"),
    [
        ({"t.csv": TOWERS}, "the table of enemies is missing"),
        ({"t.csv": TOWERS, "u.csv": TOWERS}, "both hold towers"),
        ({"t.xlsx": "PK", "e.csv": ENEMIES}, "t.xlsx: save a spreadsheet as CSV"),
        ({"r.yaml": "format: 2", "t.csv": TOWERS}, "does not name t.csv"),
        ({"t.csv": " ", "e.csv": ENEMIES}, "t.csv: the file is empty"),
        (
            {"r.toml": "format = 2\ntowers = 'OUTSIDE'\nenemies = 'e.csv'", "e.csv": ENEMIES},
            "upload it together",
        ),
    ],
)
def test_a_bad_upload_names_its_fault_and_reads_no_other_file(server, tmp_path, files, complaint):
    (outside := tmp_path / "t.csv").write_text(TOWERS)
    answer = uploaded(server, {name: text.replace("OUTSIDE", str(outside)) for name, text in files.items()})
    assert (answer.status_code, complaint in answer.json()["detail"]) == (422, True), answer.text
    assert server.get("/rulesets").json()[:3] == ["server", "classic", "keep"]


def test_uploaded_rules_are_kept_once_and_their_files_names_are_no_paths(server, workspace):
    files = {
        "../../r.toml": "format = 2\ntowers = 'data/T.csv'\nenemies = 'e.csv'",
        "t.CSV": TOWERS,
        "e.csv": ENEMIES,
    }
    first, second = (uploaded(server, files).json() for _ in range(2))
    assert (first["towers"], first["name"]) == (["gun"], second["name"])
    assert [path.name for path in (workspace / "rulesets").iterdir()] == [f"{first['name']}.json"]


@pytest.mark.parametrize(
    "order",
    [
        {"road_length": 75},
        {"like": ""},
        {"size": [3, 3]},
        {"keep": ["roads"]},
        {"enemies": ["rat"]},
        {"theme": "lava"},
    ],
)
def test_an_impossible_order_is_refused_in_the_requests_own_words(server, order):
    before, answer = server.get("/jobs").json(), server.post("/jobs/generate", json=order)
    assert (answer.status_code, server.get("/jobs").json()) == (422, before)
    assert next(iter(order)) in answer.text
    assert "--" not in answer.text


@pytest.mark.slow
def test_programs_are_explained_balanced_and_retuned_as_jobs(server):
    assert len(result(server, "/jobs/explain", programs=[WINDING])["result"][0]["waves"]) == WINDING.count(
        "wave"
    )
    assert (
        result(server, "/jobs/balance", programs=[WINDING], against="classic")["result"]["levels"][0]["moved"]
        is False
    )
    retuned = result(server, "/jobs/retune", programs=[WINDING], difficulty=0.5)
    assert server.get(f"/sets/{retuned['id']}").json()["levels"][0]["difficulty"] == pytest.approx(
        0.5, abs=0.05
    )


@pytest.mark.slow
def test_a_level_is_redone_in_its_set_and_its_glb_imports_into_a_fresh_project(server, tmp_path):
    base = (
        f"/sets/{result(server, '/jobs/generate', count=2, size=[12, 8], waves=5, rules='keep')['id']}/levels"
    )
    before = [server.get(f"{base}/level_00{number}.level").text for number in (1, 2)]
    result(server, f"{base}/level_002/redo")
    after = [server.get(f"{base}/level_00{number}.level").text for number in (1, 2)]
    assert (after[0] == before[0], after[1] == before[1], len(server.get(base).json())) == (True, False, 2)

    (tmp_path / "project.godot").write_text("config_version=5\n")
    (tmp_path / "level.glb").write_bytes(server.get(f"{base}/level_002.glb").content)
    found = run_script(imported_project(tmp_path), Path(__file__).with_name("import_glb.gd"))
    assert (found["program"], found["span"]) == (after[1], pytest.approx([12, 8], abs=1.5))
