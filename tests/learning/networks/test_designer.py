import numpy as np
import pytest
import torch
from samples import tiny_settings

from python_agent.config.schema import Model, Training
from python_agent.errors import InputError
from python_agent.jobs.bench import work
from python_agent.learning.algorithms.batches import Batch
from python_agent.learning.algorithms.learner import Learner
from python_agent.learning.episode import Episode
from python_agent.learning.networks import graphed_writer
from python_agent.learning.networks.designer import DesignerNetwork
from python_agent.learning.networks.exporting import (
    evaluate_densely,
    export_difference,
    load_weights,
)
from python_agent.learning.policies.policy_file import OnnxDesigner, policy_metadata
from python_agent.learning.policies.writing import outputs_along, write_programs
from python_agent.learning.reward.judge import Judge
from python_agent.learning.tasks.held_out import held_out_briefs
from python_agent.learning.training.assessment import try_briefs
from python_agent.levels.brief import Brief, Target
from python_agent.levels.figures import figures
from python_agent.paths import EXPORTS, ROOT

SHIPPED = EXPORTS / "designer_classic.onnx"
ON_CUDA = [pytest.mark.gpu, pytest.mark.skipif(not torch.cuda.is_available(), reason="needs CUDA")]
DEVICES = ["cpu", pytest.param("cuda", marks=ON_CUDA)]


@pytest.fixture(scope="module")
def metadata(godot):
    return policy_metadata("designer", godot.vocabulary["version"], godot.facts)


@pytest.fixture(scope="module")
def network(godot):
    trained = DesignerNetwork(godot.vocabulary, Model())
    load_weights(trained, SHIPPED)
    return trained


def episodes_of(envs, network, rng, size=(10, 10)):
    picture = Target(rng.integers(0, 256, (64, 64, 3), np.uint8))
    briefs = [Brief(size, 0.4, 24), Brief(size, 0.7, roads=2), Brief(size, target=picture)]
    return [one.episode for one in write_programs(envs, network.begin, briefs, rng)]


def test_sampling_with_the_cache_agrees_with_one_pass_over_the_program(envs, network, rng):
    episodes = episodes_of(envs, network, rng)
    learner = Learner(network, Training(device="cpu"))
    _, taken, values, *_ = learner.evaluate(Batch.of(episodes, learner.device))
    assert taken.tolist() == pytest.approx(np.concatenate([one.log_probs for one in episodes]), abs=1e-3)
    assert values.tolist() == pytest.approx(np.concatenate([one.values for one in episodes]), abs=1e-3)


def stored_work(rules, device, count):
    """The shipped network and the benchmarks' episodes, which need no Godot."""
    vocabulary, episodes = work.episodes(rules)
    trained = DesignerNetwork(vocabulary, Model())
    load_weights(trained, SHIPPED)
    return trained.to(device), episodes[:count]


@pytest.mark.parametrize("device", DEVICES)
@pytest.mark.parametrize(
    ("rules", "count", "steps"), [("classic", 20, None), ("keep", 2, None), ("classic", 1, 1)]
)
def test_computing_only_legal_actions_gives_the_dense_figures_and_gradients(device, rules, count, steps):
    trained, episodes = stored_work(rules, device, count)
    cut = [
        Episode(one.context, {name: rows[:steps] for name, rows in one.steps.items()}, one.actions[:steps])
        for one in episodes
    ]
    batch, found = Batch.of(cut, torch.device(device)), []
    for evaluate in (DesignerNetwork.evaluate, evaluate_densely):
        trained.zero_grad(set_to_none=False)
        log_probs, taken, values, entropy, _ = evaluate(trained, batch)
        (taken + entropy + values).mean().backward()
        gradients = torch.cat([weight.grad.flatten() for weight in trained.parameters()])
        found.append([log_probs[:, : trained.words].exp(), taken, values, entropy, gradients])
    torch.testing.assert_close(*found, atol=1e-2 if device == "cuda" else 1e-4, rtol=1e-3)


@pytest.mark.parametrize("device", DEVICES)
def test_the_designer_learns_in_bfloat16(device):
    trained, episodes = stored_work("classic", device, 16)
    learner, losses = Learner(trained, Training(device=device)), []
    for learner.is_mixed in (False, True):
        losses.append(learner.imitate(episodes, [np.arange(16)], [0.0])["imitation_loss"])
    assert 0 < abs(losses[1] - losses[0]) < 0.05 * losses[0]


@pytest.mark.parametrize("device", DEVICES)
def test_steps_of_fixed_shapes_give_the_same_chances_as_programs_end_and_the_cache_grows(device, monkeypatch):
    monkeypatch.setattr(graphed_writer, "FIRST_ROOM", 8)
    trained, episodes = stored_work("classic", device, 5)
    context = {name: np.stack([one.context[name] for one in episodes]) for name in episodes[0].context}
    steps = [trained.begin(context), graphed_writer.GraphedWriter(trained, context)]
    for at in range(max(len(one.actions) for one in episodes)):
        kept = np.flatnonzero([len(one.actions) > at for one in episodes])
        episodes = [episodes[index] for index in kept]
        obs = {name: np.stack([one.steps[name][at] for one in episodes]) for name in episodes[0].steps}
        for plain, fixed in zip(*(step(kept, obs) for step in steps), strict=True):
            np.testing.assert_allclose(fixed, plain, atol=1e-4)
    assert len(episodes) == 1


def test_gradient_checkpointing_stores_less_for_the_same_gradient(envs, network, rng):
    batch = Batch.of(episodes_of(envs, network, rng), torch.device("cpu"))
    gradients, stored = [], []
    for recomputes in (True, False):
        learner, saved = Learner(network, Training(device="cpu", use_gradient_checkpointing=recomputes)), []
        with torch.autograd.graph.saved_tensors_hooks(
            lambda x, saved=saved: saved.append(x.numel()) or x, lambda x: x
        ):
            loss = learner.evaluate(batch)[1].sum()
        gradients.append(torch.autograd.grad(loss, network.embed_word.weight)[0])
        stored.append(sum(saved))
    assert torch.allclose(*gradients, atol=1e-5)
    assert stored[0] < stored[1]


@pytest.mark.slow
def test_an_export_agrees_with_torch_on_any_size(envs, network, metadata, rng, tmp_path):
    path = tmp_path / "designer.onnx"
    network.export(episodes_of(envs, network, rng)[0], metadata, path)
    assert str(ROOT).encode() not in path.read_bytes()
    for size in [(10, 10), (7, 15), (16, 9)]:
        episodes = episodes_of(envs, network, rng, size)
        outputs = (outputs_along(one, episodes) for one in (network.begin, OnnxDesigner(path, metadata)))
        assert export_difference(path, *outputs) <= 1e-4


@pytest.mark.slow
def test_the_shipped_designer_meets_most_held_out_briefs(panel_1, envs, metadata, rng):
    godot, metadata = panel_1, metadata | {"panel": "1"}
    briefs = held_out_briefs(godot, 2, 60)
    levels = try_briefs(envs, Judge(godot, tiny_settings()), OnnxDesigner(SHIPPED, metadata), briefs, rng)
    assert figures(levels)["usable_share"] >= 0.6
    assert SHIPPED.stat().st_size <= 5_000_000


def test_a_missing_damaged_or_stale_policy_is_refused(metadata, tmp_path):
    (tmp_path / "cut.onnx").write_bytes(SHIPPED.read_bytes()[:5000])
    for path, expected, problem in [
        (tmp_path / "none.onnx", metadata, "No such file"),
        (tmp_path / "cut.onnx", metadata, "not a usable ONNX model"),
        (SHIPPED, {**metadata, "rules": "other"}, "its rules is"),
    ]:
        with pytest.raises(InputError, match=problem):
            OnnxDesigner(path, expected)


def test_weights_of_another_shape_are_refused(godot):
    with pytest.raises(InputError, match="of this shape"):
        load_weights(DesignerNetwork(godot.vocabulary, Model(width=24)), SHIPPED)
