"""Where weights come from, and what happens without them. Downloads go to a server of the test's own."""

import hashlib
import socket
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import huggingface_hub
import pytest
import torch

from reward_gpu import Scorer, ScoringError, WeightsError, weights


@pytest.fixture(autouse=True)
def nothing_downloaded(tmp_path, monkeypatch):
    monkeypatch.setenv("TORCH_HOME", str(tmp_path / "torch"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    weights.alexnet_available.cache_clear()
    yield
    weights.alexnet_available.cache_clear()


@pytest.fixture
def publish(tmp_path, monkeypatch):
    server = HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path))
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()

    def publish(content, digest):
        path = tmp_path / f"alexnet-{digest[:8]}.pth"
        path.write_bytes(content)
        monkeypatch.setattr(weights, "ALEXNET_URL", f"http://127.0.0.1:{server.server_port}/{path.name}")
        return path

    yield publish
    server.shutdown()
    server.server_close()


def test_the_download_is_the_one_torchvision_uses():
    from torchvision.models import AlexNet_Weights

    assert AlexNet_Weights.IMAGENET1K_V1.url == weights.ALEXNET_URL


def test_auto_downloads_alexnet_once(publish, alexnet_file):
    content = alexnet_file.read_bytes()
    published = publish(content, hashlib.sha256(content).hexdigest())
    assert Scorer("cpu").perceptual == "lpips-alex"
    published.unlink()
    assert Scorer("cpu", network="alex").perceptual == "lpips-alex"


def test_a_download_with_the_wrong_hash_is_refused(publish):
    publish(b"something else", "00000000")
    with pytest.raises(WeightsError, match="hash"):
        Scorer("cpu", network="alex")


def test_auto_warns_once_and_takes_resnet_when_the_server_is_silent(monkeypatch, caplog):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        monkeypatch.setattr(weights, "ALEXNET_URL", f"http://127.0.0.1:{silent.getsockname()[1]}/a-0.pth")
        monkeypatch.setattr(weights, "CONNECT_SECONDS", 0.05)
        assert [Scorer("cpu").perceptual for _ in range(2)] == ["resnet18", "resnet18"]
    assert caplog.text.count("not LPIPS") == 1


def test_cached_resnet_weights_need_no_download(resnet, monkeypatch):
    def unreachable(*arguments, **_):
        raise ConnectionError("offline")

    monkeypatch.setattr(huggingface_hub, "hf_hub_download", unreachable)
    assert Scorer("cpu", network="resnet18").perceptual == "resnet18"
    monkeypatch.setattr(huggingface_hub, "try_to_load_from_cache", lambda *arguments: None)
    with pytest.raises(WeightsError, match="offline"):
        Scorer("cpu", network="resnet18")


@pytest.mark.parametrize(("absent", "other"), [("lpips", "torchmetrics"), ("torchmetrics", "lpips")])
def test_a_missing_backend_falls_back_to_the_other(absent, other, alexnet_file, monkeypatch, caplog):
    find = weights.find_spec
    monkeypatch.setattr(weights, "find_spec", lambda name: None if name == absent else find(name))
    assert Scorer("cpu", absent, weights=alexnet_file).perceptual == "lpips-alex"
    assert f"using the {other} backend" in caplog.text
    monkeypatch.setattr(weights, "find_spec", lambda name: None)
    with pytest.raises(WeightsError, match="pip install lpips"):
        Scorer("cpu", absent, weights=alexnet_file)


def test_a_bad_weights_file_is_an_error_and_never_a_fallback(tmp_path, alexnet_file):
    path = tmp_path / "mine.pth"
    with pytest.raises(ScoringError, match=r"mine\.pth: no such"):
        Scorer("cpu", weights=path)
    path.write_text("hello")
    with pytest.raises(ScoringError, match=r"mine\.pth: not a readable"):
        Scorer("cpu", weights=path)
    state = torch.load(alexnet_file)
    del state["features.3.bias"]
    torch.save(state, path)
    with pytest.raises(ScoringError, match=r"features\.3\.bias"):
        Scorer("cpu", weights=path)
    with pytest.raises(ScoringError, match="not ResNet-18's weights"):
        Scorer("cpu", network="resnet18", weights=alexnet_file)
