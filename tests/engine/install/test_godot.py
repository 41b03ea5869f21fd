import functools
import hashlib
import threading
import zipfile
from concurrent.futures import ThreadPoolExecutor
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

from python_agent.engine.install import debian, godot, release
from python_agent.engine.install.godot import find_godot, godot_prefix, godot_version, install_godot
from python_agent.errors import SetupError
from python_agent.platforms import Platform

pytestmark = pytest.mark.usefixtures("bare_machine")


@pytest.fixture
def published(tmp_path, monkeypatch):
    """The folder of a local server that stands for the makers' release page."""
    folder = tmp_path / "published"
    folder.mkdir()
    archive = folder / f"{release.program_name()}.zip"
    with zipfile.ZipFile(archive, "w") as files:
        files.writestr(release.program_name(), "#!/bin/sh\necho 4.6.3.stable.official.abc\n")
    checksum = hashlib.sha512(archive.read_bytes()).hexdigest()
    (folder / "SHA512-SUMS.txt").write_text(f"{'0' * 128}  other.zip\n{checksum}  {archive.name}\n")
    handler = functools.partial(SimpleHTTPRequestHandler, directory=folder)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        monkeypatch.setattr(release, "ADDRESS", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setattr(debian, "is_debian", lambda: False)
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        yield folder
        server.shutdown()


@pytest.mark.parametrize(
    ("host", "name", "member"),
    [
        ("windows.x86_64", "win64.exe", "Godot_v4.6.3-stable_win64.exe"),
        ("windows.arm64", "windows_arm64.exe", "Godot_v4.6.3-stable_windows_arm64.exe"),
        ("macos.arm64", "macos.universal", "Godot.app/Contents/MacOS/Godot"),
    ],
)
def test_each_platform_unpacks_its_own_release(published, monkeypatch, host, name, member):
    host, archive = Platform(*host.split(".")), published / f"Godot_v4.6.3-stable_{name}.zip"
    with zipfile.ZipFile(archive, "w") as files:
        files.writestr(member, "#!/bin/sh\necho 4.6.3.stable.official.abc\n")
    (published / "SHA512-SUMS.txt").write_text(
        f"{hashlib.sha512(archive.read_bytes()).hexdigest()}  {archive.name}"
    )
    monkeypatch.setattr(release, "HOST", host)
    monkeypatch.setattr(godot, "_IN_PREFIX", host.names.godot)
    assert install_godot() == godot_prefix() / host.names.godot
    if host.system == "macos":
        monkeypatch.setenv("GODOT", str(godot_prefix() / "Godot.app"))
        assert find_godot() == godot_prefix() / member


def test_finding_never_installs(published):
    with pytest.raises(SetupError, match="towerforge setup"):
        find_godot()
    assert not godot_prefix().exists()


def test_the_variable_wins_over_path_and_path_over_the_cache(published, fake_program, monkeypatch):
    assert install_godot().is_relative_to(godot_prefix())
    on_path = fake_program("godot", "echo 4.4.stable.official.abc")
    assert find_godot() == on_path
    chosen = fake_program("my godot", "echo 4.7.1.stable.mono.official.abc")
    monkeypatch.setenv("GODOT", str(chosen))
    assert find_godot() == chosen


@pytest.mark.parametrize(
    ("body", "complaint"),
    [
        ("echo 3.6.stable.official", "is version 3.6"),
        ("echo 4.3.stable.official", "is version 4.3"),
        ("echo 5.0.dev1.official", "is version 5.0"),
        ("echo hello", "does not print a Godot version"),
        ("exit 127", "exited with 127"),
    ],
)
def test_a_wrong_choice_is_refused_not_replaced(published, fake_program, monkeypatch, body, complaint):
    monkeypatch.setenv("GODOT", str(fake_program("wrong", body)))
    with pytest.raises(SetupError, match=f"GODOT=.*{complaint}"):
        install_godot()


def test_an_old_godot_on_path_is_passed_over(published, fake_program):
    fake_program("godot", "echo 3.2.3.stable")
    assert godot_version(install_godot()) == "4.6.3.stable.official.abc"


def test_the_version_is_asked_once(fake_program):
    program = fake_program("godot", 'echo asked >> "$0.log"; echo 4.10.stable')
    assert find_godot() == find_godot() == program
    assert program.with_suffix(".log").read_text() == "asked\n"


def test_racing_installs_download_once(published, capsys):
    with ThreadPoolExecutor() as pool:
        programs = set(pool.map(lambda _: install_godot(), range(3)))
    assert programs == {find_godot()}
    assert capsys.readouterr().err.count("downloading Godot") == 1


def test_a_damaged_cache_is_installed_again(published):
    install_godot().write_text("damaged")
    assert godot_version(install_godot()).startswith("4.6.3")


@pytest.mark.parametrize(
    ("pattern", "content", "complaint"),
    [
        ("*.zip", "cut short", "does not match its published checksum"),
        ("*.txt", "", "has no checksum"),
        ("*.zip", None, "404"),
    ],
)
def test_a_bad_download_installs_nothing(published, pattern, content, complaint):
    file = next(published.glob(pattern))
    if content is None:
        file.unlink()
    else:
        file.write_text(content)
    with pytest.raises(SetupError, match=f"(?s){complaint}.*set GODOT"):
        install_godot()
    assert not [path for path in godot_prefix().parent.iterdir() if path.is_dir()]
