"""The routes to a GPU. There is none here, so Mesa's software renderer is passed off as one."""

import pytest

from python_agent.config.schema import Render, Settings
from python_agent.engine.bridge import screen
from python_agent.engine.bridge.client import GodotClient
from python_agent.errors import SetupError
from python_agent.jobs.bench import work
from python_agent.jobs.doctor import check_gpu_drawing

PREFERRING = Settings(render=Render(use_headless_gpu=True, pool_size=1))


@pytest.fixture(autouse=True)
def machine_with_a_gpu_and_no_screen(monkeypatch, tmp_path):
    (tmp_path / "renderD128").touch()
    monkeypatch.setattr(screen, "GPU_DEVICES", tmp_path)
    monkeypatch.setenv("LIBGL_ALWAYS_SOFTWARE", "1")
    for name in ("DISPLAY", "WAYLAND_DISPLAY"):
        monkeypatch.delenv(name, raising=False)


def test_a_headless_compositor_draws_the_same_frames_and_ends_with_the_client(monkeypatch, godot, caplog):
    monkeypatch.setattr(screen, "is_software", lambda _renderer: False)
    programs = work.programs()[:2]
    with GodotClient(PREFERRING) as preferring:
        assert (preferring.frames(programs, 64) == godot.frames(programs, 64)).all()
        server = preferring._screen._server
        assert "--use-gl" in server.args
    assert server.poll() is not None
    assert not caplog.text


def test_a_compositor_without_a_gpu_is_named_by_doctor():
    with pytest.raises(SetupError, match="no X or Wayland display, and a headless compositor has llvmpipe"):
        check_gpu_drawing()


def test_a_dead_display_gives_a_warning_and_software(monkeypatch, tmp_path, caplog):
    (tmp_path / "renderD128").unlink()
    monkeypatch.setenv("WAYLAND_DISPLAY", str(tmp_path / "gone"))
    with GodotClient(PREFERRING) as preferring:
        assert "llvmpipe" in preferring.renderer
    assert "drawn in software: on your display, Godot cannot draw" in caplog.text
