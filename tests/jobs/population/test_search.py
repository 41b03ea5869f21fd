import json
import select
import socket
from pathlib import Path

import psutil
import pytest
from samples import TINY_RUN, as_options, tiny_settings, towerforge, towerforge_process

from python_agent.files import read_json_lines
from python_agent.jobs.population.search import local_ray

SCORE = "validation_usable_share"
TUNE = ["tune", "testing", *as_options([*TINY_RUN, "logging.snapshots=2", "training.max_episodes=32"])]


@pytest.mark.slow
@pytest.mark.timeout(600)
def test_a_small_population_is_ranked_and_its_best_member_finished(tmp_path):
    result = towerforge_process(
        *TUNE, "--run", "search", "--population", 2, "--json", cwd=tmp_path, timeout=590
    )
    assert result.returncode == 0, result.stderr
    best, other = json.loads(result.stdout)["members"]
    assert best[SCORE] >= other[SCORE]
    assert len(best["by_generation"]) == len(other["by_generation"]) == 2
    assert best["settings"] != other["settings"]
    rows = read_json_lines(tmp_path / "search/best/metrics.jsonl")
    assert best["by_generation"] == [row[SCORE] for row in rows if SCORE in row]
    last = [row for row in rows if "kl" in row][-1]
    assert (last["episodes"], last["weight/gameplay_weight"]) == (
        32,
        best["settings"]["reward.gameplay_weight"],
    )
    assert (tmp_path / "search/best/designer.onnx").is_file()


def test_a_process_that_ray_reuses_shares_no_folder_with_the_next_one_of_its_first_member(tmp_path):
    from python_agent.jobs.population.member import Member

    class WithoutRay(Member):
        logdir = str(tmp_path)

        def __init__(self):
            self.setup({}, tiny_settings(), tmp_path / "start/run")

    for name in ("start", "other"):
        (tmp_path / name / "run").mkdir(parents=True)
        (tmp_path / name / "run/weights").write_text(name)
    reused = WithoutRay()
    reused.load_checkpoint(tmp_path / "other")
    WithoutRay()
    reused.save_checkpoint(tmp_path / "saved")
    assert (tmp_path / "saved/run/weights").read_text() == "other"


def test_a_folder_in_use_is_refused(tmp_path):
    (tmp_path / "mine.txt").write_text("mine")
    result = towerforge(*TUNE, "--run", tmp_path)
    assert (result.returncode, "is in use" in result.stderr) == (2, True)


@pytest.mark.slow
def test_ray_calls_no_outside_address_and_starts_no_server_that_would(monkeypatch):
    import ray

    with socket.create_server(("127.0.0.1", 0)) as proxy:
        for name in ("http_proxy", "https_proxy"):
            monkeypatch.setenv(name, f"http://127.0.0.1:{proxy.getsockname()[1]}")
        for name in ("no_proxy", "NO_PROXY"):
            monkeypatch.delenv(name, raising=False)
        monkeypatch.setenv("no_grpc_proxy", "*,0.0.0.0/0")
        with local_ray():
            assert ray.get(ray.put(7)) == 7
            started = psutil.Process().children(recursive=True)
            programs = {Path(word).name for one in started for word in one.cmdline()[:3]}
            peers = {link.raddr.ip for one in started for link in one.net_connections() if link.raddr}
        assert not select.select([proxy], [], [], 0)[0]
    own = {one.address for card in psutil.net_if_addrs().values() for one in card}
    assert "raylet" in programs and "dashboard.py" not in programs
    assert {peer.removeprefix("::ffff:") for peer in peers} <= own
