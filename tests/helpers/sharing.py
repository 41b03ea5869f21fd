"""What is costly to make is made once, for all of the test processes."""

import hashlib
import os
import shutil

import pytest
from filelock import FileLock


@pytest.fixture(scope="session")
def made_once(tmp_path_factory):
    """A function from a name, and what fills a folder, to that folder. Tests must leave it as it is."""
    own = tmp_path_factory.getbasetemp()
    shared = (own.parent if "PYTEST_XDIST_WORKER" in os.environ else own) / "made once"

    def folder_of(name, fill):
        folder, done = shared / name, shared / f"{name}.done"
        with FileLock(shared / f"{name}.lock"):
            if not done.exists():
                shutil.rmtree(folder, ignore_errors=True)
                folder.mkdir()
                fill(folder)
                done.touch()
        return folder

    return folder_of


@pytest.fixture(scope="session", autouse=True)
def one_trace_of_each_graph(made_once, pytestconfig):
    """Tracing takes seconds and does not depend on the weights, so a later export gets its own put in.

    Every run still compares its file with torch. The second tier traces each time.
    """
    import onnx

    from python_agent.learning.networks import exporting

    trace = exporting.traced

    def traced(network, example):
        weights = {f"network.{name}": value.numpy() for name, value in network.state_dict().items()}
        shapes = repr([(name, value.shape) for name, value in weights.items()])
        name = f"{type(network).__name__} {hashlib.sha256(shapes.encode()).hexdigest()[:12]}"
        model = onnx.load(
            made_once(name, lambda out: onnx.save(trace(network, example), out / "a.onnx")) / "a.onnx"
        )
        for stored in model.graph.initializer:
            if stored.name in weights:
                stored.raw_data = weights[stored.name].tobytes()
        return model

    with pytest.MonkeyPatch.context() as patch:
        if not pytestconfig.option.slow:
            patch.setattr(exporting, "traced", traced)
        yield
