import shutil

import pytest

from python_agent.engine.install import debian, extension, onnx_headers
from python_agent.engine.install.extension import ADDON, find_extension, install_extension
from python_agent.engine.install.game import POLICIES, copy_policies, ready_project
from python_agent.engine.install.godot import find_godot
from python_agent.engine.install.onnx_headers import install_onnx_headers
from python_agent.errors import SetupError
from python_agent.paths import GODOT_PROJECT


@pytest.fixture
def project(onnx_project, tmp_path):
    return shutil.copytree(onnx_project, tmp_path / "project")


def built_files(project):
    return {path.name: path.stat().st_mtime_ns for path in (project / ADDON / "bin").glob("[!.]*")}


@pytest.mark.slow
def test_only_a_changed_source_is_built_again(project, monkeypatch, capsys):
    monkeypatch.setenv("CC", "cc -Werror")
    before = built_files(project)
    install_extension(project)
    assert built_files(project) == before

    with (project / ADDON / "src/model.h").open("a") as header:
        header.write("\n")
    with pytest.raises(SetupError, match="out of date"):
        find_extension(project)
    assert install_extension(project) == find_extension(project)
    assert built_files(project)[extension.LIBRARY] > before[extension.LIBRARY]
    assert capsys.readouterr().err.count("building") == 1


@pytest.mark.slow
def test_a_library_that_godot_cannot_load_never_replaces_one_that_works(project):
    before = built_files(project)
    for source in (project / ADDON / "src").glob("*.c"):
        source.write_text("")
    with pytest.raises(SetupError, match="Godot cannot load its library"):
        install_extension(project)
    assert built_files(project) == before


@pytest.mark.slow
def test_after_a_failed_build_godot_hears_of_no_extension(project, monkeypatch, caplog):
    (project / ADDON / "bin" / extension.LIBRARY).unlink()
    monkeypatch.setenv("CC", "false")
    with pytest.raises(SetupError, match="exited with 1"):
        ready_project(project)
    assert ready_project(project, needs_extension=False) == project
    assert "without the ONNX extension" in caplog.text
    listing = project / ".godot/extension_list.cfg"
    assert not listing.exists() or listing.read_text() == ""


@pytest.mark.slow
def test_with_no_compiler_and_no_shell_both_extensions_are_built(tmp_path, monkeypatch):
    for addon in (ADDON, extension.CORE_ADDON):
        shutil.copytree(GODOT_PROJECT / addon / "src", tmp_path / addon / "src")
    monkeypatch.setenv("GODOT", str(find_godot()))
    monkeypatch.setenv("PATH", "")
    monkeypatch.delenv("CC", raising=False)
    for one in (extension.core(tmp_path), extension.onnx_extension(tmp_path)):
        assert b"GCC: (Debian" not in (one.install() / one.library).read_bytes()


def test_a_missing_runtime_is_a_message(project):
    built = project / ADDON / "bin"
    (built / extension.RUNTIME).unlink()
    with pytest.raises(SetupError, match="ONNX Runtime does not load"):
        extension.probe_extension(built)


def test_away_from_debian_the_header_comes_from_its_makers(tmp_path, monkeypatch, served):
    published, address = served
    first, second = onnx_headers.HEADERS
    (published / first).write_text("first")
    monkeypatch.delenv("ONNXRUNTIME_INCLUDE", raising=False)
    monkeypatch.setenv("TOWERFORGE_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(debian, "is_debian", lambda: False)
    monkeypatch.setattr(onnx_headers, "ADDRESS", address)
    with pytest.raises(SetupError, match=r"(?s)404.*ONNXRUNTIME_INCLUDE"):
        install_onnx_headers()
    (published / second).write_text("second")
    assert (install_onnx_headers() / second).read_text() == "second"

    monkeypatch.setenv("ONNXRUNTIME_INCLUDE", str(published))
    assert install_onnx_headers() == published
    monkeypatch.setenv("ONNXRUNTIME_INCLUDE", str(tmp_path))
    with pytest.raises(SetupError, match=f"no {first}"):
        install_onnx_headers()


def test_a_policy_is_copied_again_only_when_it_changes(tmp_path):
    shipped, copy = tmp_path / "designer.onnx", tmp_path / POLICIES / "designer.onnx"
    shipped.write_text("old")
    copy_policies(tmp_path, tmp_path)
    first = copy.stat().st_ino
    copy_policies(tmp_path, tmp_path)
    assert copy.stat().st_ino == first
    shipped.write_text("newer")
    copy_policies(tmp_path, tmp_path)
    assert copy.read_text() == "newer"
