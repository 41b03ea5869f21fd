"""`towerforge config`, and the reference page."""

import json
from pathlib import Path

import pytest
from samples import towerforge

from python_agent.config import reference
from python_agent.config.keys import all_fields, is_optional
from python_agent.config.loading import load_settings


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(arguments):
        done = towerforge("config", *arguments.split())
        return done.returncode, done.stdout, done.stderr

    return run


def test_check_also_finds_missing_inputs(run):
    assert run("check testing")[0] == 0
    code, out, err = run("check --set training.batch_size=0 --set targets.folder=gone")
    assert (code, out) == (2, "")
    assert "training.batch_size" in err and "there is no folder gone" in err


def test_show_prints_what_a_run_would_use(run, write):
    assert json.loads(run("show --json --set training.seed=9")[1])["training"]["seed"] == 9
    assert load_settings(write("shown.toml", run("show testing")[1])) == load_settings("testing")


@pytest.mark.parametrize(
    ("arguments", "name", "profile"),
    [
        ("", "towerforge.toml", "development"),
        ("staging", "staging.toml", "staging"),
        ("mine.yaml --from testing", "mine.yaml", "testing"),
    ],
)
def test_init_writes_a_profile_without_the_shells_variables(run, monkeypatch, arguments, name, profile):
    monkeypatch.setenv("MAX_EPISODES", "7777")
    assert run(f"init {arguments}")[0] == 0
    assert load_settings(name, environ={}) == load_settings(profile, environ={})


def test_init_overwrites_only_when_told(run):
    Path("mine.toml").write_text("# mine")
    assert run("init mine.toml")[0] == 2
    assert Path("mine.toml").read_text() == "# mine"
    assert run("init mine.toml --force")[0] == 0
    assert "[training]" in Path("mine.toml").read_text()


def test_the_reference_page_is_current():
    page = reference.PAGE.read_text(encoding="utf-8")
    assert page == reference.current_page(), "run `python -m python_agent.config.reference`"
    assert [key for key, field in all_fields() if not field.description] == []


def test_only_keys_that_default_to_unset_can_be_unset():
    # A written TOML file leaves unset keys out, so any other default would come back in their place.
    assert {field.default for _, field in all_fields() if is_optional(field.annotation)} == {None}
