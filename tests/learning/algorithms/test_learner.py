"""Precision, recomputation and running out of memory. The logic is the same on a CPU as on a GPU."""

import numpy as np
import pytest
import torch
from echo import Echo, echo_episodes

from python_agent.config.schema import Ppo, Training
from python_agent.errors import TowerforgeError
from python_agent.learning.algorithms.learner import Learner
from python_agent.learning.algorithms.ppo import update

ON_CUDA = [pytest.mark.gpu, pytest.mark.skipif(not torch.cuda.is_available(), reason="needs CUDA")]


@pytest.fixture(params=["cpu", pytest.param("cuda", marks=ON_CUDA)])
def device(request):
    return request.param


def gradient(device, spoil=None, mixed=False, failures=None, **training):
    """That of one step on 16 episodes. `spoil` is given each pass's output, and may return another."""
    torch.manual_seed(0)
    settings = Training(device=device, batch_size=16, **training)
    learner = Learner(Echo(), settings, lambda kind, _: failures.append(kind))
    learner.is_mixed, rng = mixed, np.random.default_rng(0)
    episodes = echo_episodes(learner, 16, rng)
    if spoil is not None:
        learner.network.head.register_forward_hook(lambda _module, _inputs, output: spoil(output))
    update(learner, episodes, Ppo(epochs=1), 0, rng)
    return torch.cat([weight.grad.flatten() for weight in learner.network.parameters()])


def no_room_for(most):
    def spoil(output):
        def run_out(_gradient):
            raise torch.OutOfMemoryError

        if len(output) > most:
            output.register_hook(run_out)

    return spoil


def test_a_batch_that_does_not_fit_is_halved_and_gives_the_same_gradient(device):
    failures = []
    torch.testing.assert_close(gradient(device, no_room_for(5), failures=failures), gradient(device))
    assert failures == ["out_of_memory"] * 2


def test_one_episode_that_does_not_fit_stops_the_run_with_advice(device):
    with pytest.raises(TowerforgeError, match="use_gradient_checkpointing"):
        gradient(device, no_room_for(0), failures=[])


def test_mixed_precision_is_close_to_full(device):
    full, mixed = gradient(device), gradient(device, mixed=True)
    assert 0 < (mixed - full).norm() < 0.1 * full.norm()


def test_a_step_that_overflows_in_mixed_precision_is_taken_again_in_full(device):
    def overflow(output):
        return output * torch.inf if output.dtype == torch.bfloat16 else output

    torch.testing.assert_close(gradient(device, overflow, mixed=True), gradient(device))


def test_checkpointing_keeps_fewer_activations_and_gives_the_same_gradient(device):
    def kept_and_gradient(recomputes):
        sizes = []
        with torch.autograd.graph.saved_tensors_hooks(
            lambda one: sizes.append(one.numel()) or one, lambda one: one
        ):
            return sizes, gradient(device, use_gradient_checkpointing=recomputes)

    (all_sizes, expected), (sizes, found) = map(kept_and_gradient, (False, True))
    assert sum(sizes) < sum(all_sizes) / 2
    torch.testing.assert_close(found, expected)


def test_a_compiled_transformer_gives_the_same_gradient(device, monkeypatch):
    graphs, compile_ = [], torch.compile
    if device == "cpu":
        # Tracing is what can break here; making C++ of the trace takes a minute.
        backend = lambda graph, _inputs: graphs.append(graph) or graph.forward  # noqa: E731
        monkeypatch.setattr(
            torch, "compile", lambda *given, **options: compile_(*given, **options, backend=backend)
        )
    torch.testing.assert_close(
        gradient(device, use_torch_compile=True), gradient(device), atol=1e-4, rtol=1e-3
    )
    assert graphs or device == "cuda"
