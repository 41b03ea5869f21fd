import shutil

import pytest
import torch
from samples import tiny_settings

from python_agent import Stopped, train
from python_agent.learning.algorithms import ppo
from python_agent.paths import ROOT

AIDED = [
    *("warm_start.share=0", "training.max_episodes=800", "evaluation.briefs=2", "engine.workers=1"),
    *("environment.grid_size=[7, 7]", "alerts.stall_rounds=1"),
    *(f"aids.{name}=always" for name in ("proposals", "failed_briefs", "exploration")),
    *(
        "aids.proposal_model=any",
        "aids.proposal_count=2",
        "aids.proposal_rounds=3",
        "aids.offspring_share=0.25",
    ),
    f"reward.own_terms={ROOT / 'docs/examples/terms.py'}:lakes",
]


def five_rounds(run, address, copy=None):
    """The last checkpoint. `copy` gets the folder as a kill in the fourth round would leave it."""

    def watch(row):
        if copy and row["episodes"] == 32:
            shutil.copytree(run, copy)
        return row["episodes"] == 40

    with pytest.raises(Stopped):
        train(tiny_settings(*AIDED, f"aids.proposal_address={address}"), run, callback=watch)
    return torch.load(max(run.glob("checkpoints/checkpoint-*")), weights_only=True)


@pytest.mark.slow
def test_a_stuck_run_calls_on_its_aids_and_resumes_to_the_same_weights(tmp_path, chat_server, monkeypatch):
    monkeypatch.setenv("TOWERFORGE_API_KEY", "sk-secret")
    chat_server.answer = lambda request: f"# sk-secret\n{request['messages'][2]['content']}"
    update, learned_from = ppo.update, []
    monkeypatch.setattr(ppo, "update", lambda *given: learned_from.append(given[1:3]) or update(*given))

    unbroken = five_rounds(tmp_path / "unbroken", chat_server.address, tmp_path / "resumed")
    resumed = five_rounds(tmp_path / "resumed", chat_server.address)

    weights = [saved["state"]["learner"]["network"] for saved in (unbroken, resumed)]
    torch.testing.assert_close(*weights, rtol=0, atol=0)
    rows = [row for row in unbroken["metrics"] if row["stage"] == "ppo"]
    assert [row["aids/stuck"] for row in rows] == [row["alert/stall"] for row in rows]
    assert {
        (row["aids/stuck"], row.get("aids/splices_games"), row.get("aids/mutations_games")) for row in rows
    } == {(0, None, None), (1, 10, 10)}
    assert [row.get("aids/proposals_whole") for row in rows] == [2, None, None, 2, None]
    assert [row["aids/retried"] for row in rows] == [0, 2, 2, 2, 2]
    assert rows[-1]["aids/memory_levels"] > 0 and rows[-1]["aids/imitation_loss"] > 0
    assert rows[0]["reward/own/lakes"] > 0
    # PPO sees only what the designer sampled.
    assert [len(episodes) for episodes, _ in learned_from] == [8] * 7
    assert learned_from[0][1].entropy_weight == pytest.approx(0.053)

    assert {asked[:2] for asked in chat_server.asked} == {("/v1/chat/completions", "Bearer sk-secret")}
    assert not [path for path in tmp_path.rglob("*") if path.is_file() and b"sk-secret" in path.read_bytes()]
