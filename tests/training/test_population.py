import json

import pytest
from samples import TINY_RUN, as_options, tiny_settings, towerforge

from python_agent.files import read_json_lines

SCORE = "validation_usable_share"
TUNE = ["tune", "testing", *as_options([*TINY_RUN, "logging.snapshots=2", "training.max_episodes=32"])]


@pytest.mark.timeout(600)
def test_a_small_population_is_ranked_and_its_best_member_finished(tmp_path):
    result = towerforge(*TUNE, "--run", "search", "--population", 2, "--json", cwd=tmp_path, timeout=590)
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
