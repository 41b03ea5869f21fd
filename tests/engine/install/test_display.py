import os

import pytest

from python_agent.engine.install.display import find_xvfb, install_display
from python_agent.errors import SetupError

pytestmark = pytest.mark.usefixtures("bare_machine")

INSTALLS_XVFB = 'case "$*" in install*xvfb*libgl1-mesa-dri*) /bin/cp "$0" "${0%/*}/Xvfb";; esac'


@pytest.fixture(autouse=True)
def ordinary_user(monkeypatch):
    monkeypatch.setattr(os, "geteuid", lambda: 1000)


@pytest.mark.parametrize(
    ("tool", "advice"),
    [
        ("apt-get", "sudo apt-get update && sudo apt-get install .* xvfb "),
        ("dnf", "sudo dnf install .*Xvfb"),
        ("pacman", "sudo pacman .*xvfb"),
        ("unknown", "equivalents .* xvfb"),
    ],
)
def test_a_missing_xvfb_gives_this_systems_command(fake_program, tool, advice):
    fake_program(tool, INSTALLS_XVFB)
    with pytest.raises(SetupError, match=advice):
        find_xvfb()


def test_root_installs_it(fake_program, monkeypatch):
    monkeypatch.setattr(os, "geteuid", lambda: 0)
    apt = fake_program("apt-get", INSTALLS_XVFB)
    assert install_display() == apt.with_name("Xvfb")


def test_passwordless_sudo_installs_it(fake_program):
    apt = fake_program("apt-get", f'[ "$BY_SUDO" ] || exit 100\n{INSTALLS_XVFB}')
    fake_program("sudo", 'shift; BY_SUDO=yes "$@"')
    assert install_display() == apt.with_name("Xvfb")


def test_sudo_that_wants_a_password_installs_nothing(fake_program):
    apt = fake_program("apt-get", INSTALLS_XVFB)
    fake_program("sudo", "exit 1")
    with pytest.raises(SetupError, match="Run: sudo apt-get update"):
        install_display()
    assert not apt.with_name("Xvfb").exists()
