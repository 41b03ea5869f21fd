"""apt is a recording stand-in here. The other tests run the Godot that the real apt fetched."""

import pytest

from python_agent.engine.install import debian
from python_agent.errors import SetupError

pytestmark = pytest.mark.usefixtures("bare_machine")


def test_the_mirror_is_found_before_any_update(fake_program):
    fake_program("apt-get", 'case "$*" in *--no-release-info*) echo file:/mirror/;; esac')
    assert debian.find_mirror() == "file:/mirror/"


def test_no_mirror_is_an_error_with_the_fix(fake_program):
    fake_program("apt-get", "true")
    with pytest.raises(SetupError, match="apt-get update"):
        debian.find_mirror()


def test_apt_only_downloads_and_keeps_its_state_private(fake_program, tmp_path):
    apt = fake_program(
        "apt-get",
        """[ "$1" = indextargets ] && echo file:/mirror/ && exit
        echo "$5 $6" >> "$0.calls"
        /bin/cat "$4" "${4%/*}/sources.list" > "$0.state"
        """,
    )
    debian.unpack_packages(["godot"], tmp_path / "private/prefix", dependencies=True)

    assert apt.with_suffix(".calls").read_text().split() == ["update", "install", "--download-only"]
    lines = apt.with_suffix(".state").read_text().splitlines()
    options = dict(line.split(" ", 1) for line in lines)
    for name in ("Etc::SourceList", "Etc::SourceParts", "State::Lists", "State::status", "Cache"):
        assert options[f"Dir::{name}"].startswith(f'"{tmp_path}/private/')
    assert "#clear APT::Update;" in lines
    assert options["deb"].startswith("[signed-by=")
    assert [path.name for path in (tmp_path / "private").iterdir()] == ["prefix"]
