"""What a GPU that is seen, but cannot do all that is asked of it, does to a run. Its driver is played."""

import pytest
import torch

from python_agent.config.schema import Training
from python_agent.errors import InputError, SetupError
from python_agent.jobs.doctor import check_cuda
from python_agent.learning.algorithms.learner import Learner
from python_agent.learning.runs.gauges import Gauges
from python_agent.stopwatch import Stopwatch
from reward_gpu import ScoringError, devices


@pytest.fixture
def seen_gpu(monkeypatch):
    answers = {"is_available": True, "is_initialized": True, "device_count": 1, "get_arch_list": ["sm_75"]}
    for name, answer in (
        answers | {"max_memory_allocated": 1 << 21, "reset_peak_memory_stats": None}
    ).items():
        monkeypatch.setattr(torch.cuda, name, lambda answer=answer: answer)
    for cached in (devices.cuda_problem, devices._passes_over_the_gpu):
        cached.cache_clear()
    yield
    for cached in (devices.cuda_problem, devices._passes_over_the_gpu):
        cached.cache_clear()


@pytest.fixture
def old_gpu(seen_gpu, monkeypatch):
    def fail(_device):
        raise RuntimeError("CUDA error: no kernel image is available for execution on the device\nand more")

    monkeypatch.setattr(devices, "_run_a_kernel", fail)


def test_auto_passes_over_a_gpu_that_torch_has_no_kernels_for_and_warns_once(old_gpu, godot, caplog):
    assert Learner(torch.nn.Linear(1, 1), Training()).device.type == devices.choose_device().type == "cpu"
    assert caplog.text.count("Using the CPU") == 1
    assert "built for sm_75 (CUDA error: no kernel image" in caplog.text
    assert not [name for name in Gauges(godot, Stopwatch()).read() if name.startswith("gpu/")]


def test_asking_for_that_gpu_is_refused_with_the_cause(old_gpu):
    with pytest.raises(InputError, match=r"training\.device is cuda, but .*no kernel image"):
        Learner(torch.nn.Linear(1, 1), Training(device="cuda"))
    with pytest.raises(ScoringError, match="no kernel image"):
        devices.choose_device("cuda:0")
    with pytest.raises(SetupError, match="no kernel image"):
        check_cuda()


@pytest.mark.parametrize(("percent", "busy"), [(40, 0.4), (None, None)])
def test_a_driver_that_does_not_say_how_busy_it_is_costs_only_that_figure(
    seen_gpu, godot, monkeypatch, percent, busy
):
    import pynvml

    def utilization():
        if percent is None:
            raise pynvml.NVMLError(pynvml.NVML_ERROR_NOT_SUPPORTED)
        return percent

    monkeypatch.setattr(devices, "_run_a_kernel", lambda _device: None)
    monkeypatch.setattr(torch.cuda, "utilization", utilization)
    found = Gauges(godot, Stopwatch()).read()
    assert (found.get("gpu/busy"), found["gpu/memory_mb"]) == (busy, 2)
