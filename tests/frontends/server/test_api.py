import base64
import io
import os
import re
import resource
from concurrent.futures import ThreadPoolExecutor

import pytest
from PIL import Image, ImageDraw
from prometheus_client.parser import text_string_to_metric_families
from samples import WINDING, tiny_settings, towerforge
from serving import serving, until

TOKEN = "a long enough secret"
TINY = tiny_settings("training.max_episodes=9000", "warm_start.share=0").model_dump(exclude_defaults=True)


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with serving("serve", "--workspace", tmp_path_factory.mktemp("a workspace")) as client:
        yield client


def ended(server, job):
    until(lambda: server.get(f"/jobs/{job['id']}").json()["state"] not in ("queued", "running"))
    return server.get(f"/jobs/{job['id']}").json()


@pytest.mark.slow
def test_a_generation_job_leaves_levels_to_fetch_and_rate(server):
    sketch, file = Image.new("RGB", (200, 200), "white"), io.BytesIO()
    ImageDraw.Draw(sketch).line([(0, 30), (170, 30), (170, 110), (30, 110), (30, 170), (150, 170)], "red", 8)
    sketch.save(file, "PNG")
    brief = {
        "count": 2,
        "difficulty": [0.3, 0.6],
        "theme": "snow",
        "like": base64.b64encode(file.getvalue()).decode(),
    }

    job = ended(server, server.post("/jobs/generate", json=brief).json())

    assert (job["state"], len(job["result"]["levels"])) == ("done", 2), job
    base = f"/sets/{job['id']}"
    assert server.get(f"{base}/levels").json() == ["level_001", "level_002"]
    assert "theme snow" in server.get(f"{base}/levels/level_001.level").text
    assert server.get(f"{base}/levels/level_001.json").json()["playtest"]["winnable"]
    assert server.get(f"{base}/levels/level_001.glb").content[:4] == b"glTF"
    assert Image.open(io.BytesIO(server.get(f"{base}/levels/level_001.png?width=160").content)).size == (
        160,
        120,
    )
    assert (
        server.post(f"{base}/ratings", json={"rater": "a", "level": "level_002", "score": 4}).status_code
        == 201
    )
    assert "level_002,4" in server.get(f"{base}/ratings.csv").text
    for address in (f"{base}/levels/..%2Fjob.json", "/sets/..%2F../levels", "/pages/..%2Fapp.py"):
        assert server.get(address).status_code == 404


def test_a_full_disk_is_named_and_a_picture_follows_its_level(tmp_path):
    level = tmp_path / "set" / "a.level"
    level.parent.mkdir()
    level.write_text(WINDING)
    with serving("rate", level.parent, "--rater", "a") as client, ThreadPoolExecutor(8) as threads:
        address = "/sets/set/levels/a.png?width=96"
        [picture] = set(threads.map(lambda _: client.get(address).raise_for_status().content, range(16)))
        level.write_text(re.sub(r"slot .*\n", "", WINDING, count=1))
        assert client.get(address).raise_for_status().content != picture
    with serving("serve", "--workspace", tmp_path / "workspace") as client:
        resource.prlimit(client.process.pid, resource.RLIMIT_FSIZE, (10, 10))
        refusal = client.post("/jobs/playtest", json={"programs": [WINDING]})
        assert (refusal.status_code, "free some space" in refusal.text) == (507, True)
        assert client.get("/jobs").json() == []


def test_a_playtest_job_gives_reports_or_says_what_is_wrong(server, godot):
    good = server.post("/jobs/playtest", json={"programs": [WINDING]}).json()
    bad = server.post("/jobs/playtest", json={"programs": [WINDING, "size 5x5\nslut 1 1"]}).json()
    assert ended(server, good)["result"][0]["difficulty"] == godot.playtest([WINDING], [0])[0]["difficulty"]
    assert (ended(server, bad)["state"], ended(server, bad)["error"][:15]) == ("failed", "1.level: line 2")


@pytest.mark.parametrize(
    ("route", "body", "complaint"),
    [
        ("/runs", {"settings": {"reward": {"own_terms": ["mine.py:f"]}}}, "only the server's own"),
        ("/runs", {"settings": {"alerts": {"webhook": "http://127.0.0.1:1/"}}}, "only the server's own"),
        ("/runs", {"settings": {"training": {"checkpoint_dir": "../out"}}}, "only the server's own"),
        ("/runs", {"settings": {"targets": {"folder": "/"}}}, "only the server's own"),
        ("/runs", {"settings": {"environment": {"tower_types": ["${HOME}"]}}}, "HOME is not set"),
        ("/runs", {"settings": {"training": {"batch_sise": 1}}}, "did you mean training.batch_size"),
        ("/runs", {"profile": "configs/testing.toml"}, "profile"),
        ("/runs", {"name": "../out"}, "name"),
        ("/runs", {"start_from": "../exports"}, "no run"),
        ("/jobs/generate", {"policy": "/designer.onnx"}, "no run"),
        ("/jobs/generate", {"theme": "--out=/"}, "theme"),
        ("/jobs/generate", {"size": [3, 3]}, "sides from 7 to 32"),
        ("/jobs/generate", {"out": "there"}, "out"),
        ("/jobs/playtest", {"programs": [WINDING], "player": "x.onnx"}, "player"),
    ],
)
def test_a_request_can_name_no_code_address_or_path(server, route, body, complaint):
    jobs, answer = len(server.get("/jobs").json()), server.post(route, json=body)
    assert (answer.status_code in (404, 422), len(server.get("/jobs").json())) == (True, jobs)
    assert complaint in answer.json()["detail"]


def test_other_sites_and_large_or_broken_requests_are_refused(server):
    for headers in (
        {"Host": "other.example"},
        {"Origin": "http://other.example"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site"},
    ):
        assert server.post("/jobs/generate", json={}, headers=headers).status_code == 403
    assert server.post("/jobs/playtest", json={"programs": ["x" * (8 << 20)]}).status_code == 413
    assert server.post("/jobs/generate", content=iter([b"{}"])).status_code == 411
    for text in ('{"difficulty": NaN}', "[" * 100_000, '{"policy": "\\ud800"}'):
        answer = server.post("/jobs/generate", content=text, headers={"Content-Type": "application/json"})
        assert 400 <= answer.status_code < 500
    assert "/runs/{name}/stop" in server.get("/openapi.json").json()["paths"]


def test_any_other_address_needs_a_token_and_so_does_each_request(tmp_path):
    refused = towerforge("serve", "--host", "0.0.0.0", "--workspace", tmp_path)
    assert (refused.returncode, "TOWERFORGE_API_TOKEN" in refused.stderr) == (2, True)
    with serving(
        "serve", "--workspace", tmp_path, env={**os.environ, "TOWERFORGE_API_TOKEN": TOKEN}
    ) as server:
        assert [server.get(route).status_code for route in ("/health", "/", "/metrics")] == [200, 401, 401]
        assert server.get("/jobs", headers={"Authorization": "Bearer wrong"}).status_code == 401
        assert server.get("/jobs", headers={"Authorization": f"Bearer {TOKEN}", "Host": "forge"}).json() == []
        assert server.get("/", auth=("anyone", TOKEN)).status_code == 200
        assert "another server" in towerforge("serve", "--port", 0, "--workspace", tmp_path).stderr


@pytest.mark.slow
def test_a_run_is_watched_adjusted_and_stopped_and_a_killed_server_loses_no_job(tmp_path):
    def rounds(server):
        answer = server.get("/runs/first/metrics")
        return [row for row in answer.json() if row["stage"] == "ppo"] if answer.is_success else []

    with serving("serve", "--workspace", tmp_path, "--queue", 2) as server:
        first, second = (
            server.post("/runs", json={"name": name, "settings": TINY}).json() for name in ("first", "second")
        )
        assert server.post("/jobs/generate", json={}).status_code == 429
        until(lambda: rounds(server))
        assert server.patch("/runs/first", json={"training": {"seed": 4}}).status_code == 422
        assert server.patch("/runs/first", json={"reward": {"gameplay_weight": 3}}).is_success
        until(lambda: rounds(server)[-1]["weight/gameplay_weight"] == 3)
        families = {
            one.name: one.samples for one in text_string_to_metric_families(server.get("/metrics").text)
        }
        assert [(one.labels, one.value) for one in families["towerforge_run_running"]] == [
            ({"run": "first"}, 1)
        ]
        reached = rounds(server)[-1]["episodes"]
        server.process.kill()

    with serving("serve", "--workspace", tmp_path) as server:
        assert server.post(f"/jobs/{second['id']}/stop").json()["state"] == "stopped"
        until(lambda: rounds(server)[-1]["episodes"] > reached + 16)
        server.post("/runs/first/stop")
        assert (ended(server, first)["state"], ended(server, first)["starts"]) == ("stopped", 2)
        assert server.get("/runs/first").json()["state"] == "stopped"
        assert server.post("/runs/first/stop").status_code == 409
        assert server.post("/runs/first/resume").json()["run"] == "first"
