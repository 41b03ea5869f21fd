import os

import numpy as np
import pytest
import torch
from samples import towerforge_process

from python_agent.learning.onnx_session import open_policy
from python_agent.learning.policies.policy_file import OnnxDesigner
from python_agent.paths import EXPORTS

DESIGNER = EXPORTS / "designer_classic.onnx"
CELLS = 8 * 9


def assert_steps_as_the_whole_graph(designer, tolerance):
    rng, whole = np.random.default_rng(0), open_policy(DESIGNER, {})
    shapes = {item.name: item.shape for item in whole.get_inputs()}
    context = {
        "picture": rng.integers(256, size=(3, 8, 4, 9, 4, 3), dtype=np.uint8),
        "has_picture": np.ones(3, np.float32),
    }
    step, past = designer(context), np.zeros((shapes["past"][0], 3, 0, shapes["past"][3]), np.float32)
    for kept in map(np.array, ([0, 1, 2], [0, 2], [1])):
        context, past = {name: rows[kept] for name, rows in context.items()}, past[:, kept]
        seen = {
            "state": rng.random((len(kept), shapes["state"][1]), np.float32),
            "cursor": rng.integers(CELLS, size=len(kept), dtype=np.int32),
            "previous": rng.integers(100, size=len(kept), dtype=np.int32),
            "hints": rng.integers(4, size=(len(kept), 3, CELLS), dtype=np.uint8),
            "action_mask": np.ones((len(kept), 157 + 7 * CELLS), np.uint8),
        }
        expected, _, past = whole.run(None, {**context, **seen, "past": past})
        assert step(kept, seen)[0] == pytest.approx(expected, abs=tolerance)


def test_reading_the_picture_once_changes_no_probability():
    designer = OnnxDesigner(DESIGNER, {})
    assert designer._reader is not None
    assert_steps_as_the_whole_graph(designer, 1e-5)


@pytest.mark.gpu
@pytest.mark.skipif(not torch.cuda.is_available(), reason="needs CUDA")
def test_the_cuda_provider_agrees_with_the_cpu():
    assert_steps_as_the_whole_graph(OnnxDesigner(DESIGNER, {}, on_gpu=True), 1e-2)


def test_a_gpu_that_is_asked_for_is_never_silently_done_without(tmp_path):
    options = ["--out", tmp_path, "--set", "training.device=cuda", "--to=json"]
    result = towerforge_process(
        "generate", *options, "--policy", DESIGNER, env=os.environ | {"CUDA_VISIBLE_DEVICES": ""}
    )
    assert (result.returncode, "finds no GPU" in result.stderr) == (1, True)
    assert "on the CPU" in towerforge_process("generate", *options).stderr
