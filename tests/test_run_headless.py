"""The script's own decisions. A recording stand-in takes the place of Python, pip and the commands."""

import os
import shutil
import subprocess

import pytest

from python_agent.paths import ROOT

STAND_IN = """
case "${0##*/} $*" in
"python -m venv "*) mkdir -p "$3/bin"; for name in python towerforge pytest; do cp "$0" "$3/bin/$name"; done;;
*"pip uninstall"*) echo uninstall >> "$LOG";;
*"pip install"*/light) echo "light pip" >> "$LOG";;
*"pip install"*) echo pip >> "$LOG"; echo "pip talks"; exit "${PIP_EXIT:-0}";;
*"import torchvision") exit "${IMPORT_EXIT:-0}";;
"towerforge setup"*) echo "$*" >> "$LOG"; echo "setup talks"; exit "${SETUP_EXIT:-0}";;
towerforge*|pytest*) printf '%s\\n' "$PWD" "${0##*/}" "$@"; exit "${COMMAND_EXIT:-0}";;
esac
"""


@pytest.fixture
def checkout(tmp_path):
    folder = tmp_path / "a checkout"
    folder.mkdir()
    shutil.copy(ROOT / "run_headless.sh", folder)
    (folder / "light").mkdir()
    for project in (folder, folder / "light"):
        (project / "pyproject.toml").write_text("first")
    return folder


@pytest.fixture
def start(checkout, tmp_path, fake_program):
    """Run the script from outside its checkout. Returns the process, and the set-up steps that it took."""
    log = tmp_path / "log"
    base = {**os.environ, "PYTHON": str(fake_program("python", STAND_IN)), "LOG": str(log)}

    def run(*arguments, **env):
        log.write_text("")
        command = [checkout / "run_headless.sh", *arguments]
        done = subprocess.run(command, cwd=tmp_path, env=base | env, capture_output=True, text=True)
        return done, log.read_text().splitlines()

    return run


def test_train_gets_the_users_directory_arguments_stdout_and_exit_code(start, tmp_path):
    done, steps = start("my config.toml", "--run", "a run", COMMAND_EXIT="2")
    assert steps == ["pip", "setup"]
    assert done.stdout.splitlines() == [
        str(tmp_path),
        "towerforge",
        "train",
        "my config.toml",
        "--run",
        "a run",
    ]
    assert done.returncode == 2


def test_packages_are_installed_again_only_when_pyproject_changes(start, checkout):
    start("--setup")
    assert start("--setup")[1] == ["setup"]
    (checkout / "pyproject.toml").write_text("second")
    assert start("--setup")[1] == ["pip", "setup"]


@pytest.mark.parametrize("failure", ["PIP_EXIT", "IMPORT_EXIT"])
def test_an_unfinished_install_is_done_again(start, failure):
    done, steps = start(**{failure: "1"})
    assert (done.returncode, done.stdout, steps) == (1, "", ["pip"])
    assert start()[1] == ["pip", "setup"]


def test_a_failed_set_up_does_not_train(start):
    done, _ = start(SETUP_EXIT="1")
    assert (done.returncode, done.stdout) == (1, "")


def test_all_tests_run_unless_a_path_is_given(start, checkout, tmp_path):
    done, steps = start("--test", "-k", "bin")
    assert steps[-1] == "setup --tests"
    assert done.stdout.splitlines()[-3:] == [str(checkout / "tests"), "-k", "bin"]
    (tmp_path / "test_mine.py").touch()
    done, _ = start("--test", "test_mine.py::test_one")
    assert done.stdout.splitlines()[-2:] == [str(checkout / "pyproject.toml"), "test_mine.py::test_one"]


def test_an_old_python_is_refused(start, checkout, fake_program):
    done, _ = start(PYTHON=str(fake_program("python3.9", "exit 1")))
    assert done.returncode == 1
    assert done.stderr.count("error:") == 1
    assert "Python 3.11 or later" in done.stderr
    assert not (checkout / ".venv").exists()


def test_help_sets_nothing_up(start, checkout):
    done, _ = start("--help")
    assert "--setup" in done.stdout
    assert not (checkout / ".venv").exists()


def test_a_light_set_up_becomes_full_when_more_is_needed_and_never_goes_back(start):
    assert start("--setup", "--light")[1] == ["light pip", "setup"]
    assert start("--setup", "--light")[1] == ["setup"]
    assert start("testing")[1] == ["uninstall", "pip", "setup"]
    done, steps = start("--setup", "--light")
    assert (steps, "keeps it" in done.stderr) == (["setup"], True)
    assert start("--setup", "--lite")[0].returncode == 2
