"""Settings that are right load to the values that were meant."""

from pathlib import Path

import pytest
import tomli_w
import yaml
from hypothesis import given
from hypothesis import settings as budget
from hypothesis import strategies as st

from python_agent.config.loading import load_settings, profiles, settings_toml
from python_agent.config.schema import Settings
from python_agent.config.writing import settings_yaml

REFERENCE = Path(__file__).with_name("reference.yaml")


def test_every_key_of_the_reference_file_arrives_in_both_formats(write):
    expected = yaml.safe_load(REFERENCE.read_text())
    as_toml = write("same.toml", tomli_w.dumps(expected))
    expected["training"] |= {"max_episodes": 10000, "learning_rate": 3e-4, "checkpoint_dir": "checkpoints"}
    loaded = load_settings(REFERENCE).model_dump(mode="json")
    assert {name: {key: loaded[name][key] for key in keys} for name, keys in expected.items()} == expected
    assert load_settings(as_toml) == load_settings(REFERENCE)


def test_the_profile_comes_from_the_argument_then_the_environment(monkeypatch):
    assert set(profiles()) == {"testing", "development", "staging", "production"}
    assert len({settings_toml(load_settings(name)) for name in profiles()}) == 4
    assert load_settings() == load_settings("development")
    staging = load_settings("staging")
    monkeypatch.setenv("RL_ENVIRONMENT", "testing")
    assert load_settings() == load_settings("testing")
    assert load_settings("staging") == staging


def test_later_layers_win_key_by_key(write, monkeypatch):
    path = write("a.toml", "[training]\nseed = 4\nmax_episodes = 5000\nlearning_rate = 0.1")
    environment = {"MAX_EPISODES": "6000", "LEARNING_RATE": "0.2", "CHECKPOINT_DIR": "007", "LOG_DIR": "a #b"}
    for name, value in environment.items():
        monkeypatch.setenv(name, value)
    loaded = load_settings(path, ["training.learning_rate=0.5", "training.learning_rate=3e-4"])
    changes = {"seed": 4, "max_episodes": 6000, "learning_rate": 3e-4, "checkpoint_dir": "007"}
    assert loaded.training == Settings().training.model_copy(update=changes)
    assert loaded.logging.log_dir == "a #b"


@pytest.mark.parametrize(
    ("override", "expected"),
    [
        ("training.max_episodes=1e4", 10000),
        ("training.seed = 010", 10),
        ("training.auto_resume=False", False),
        ("environment.grid_size=[12, 9]", (12, 9)),
        ("environment.grid_size=12,9", (12, 9)),
        ("environment.tower_types=basic", ("basic",)),
        ('environment.tower_types=["basic","archer"]', ("basic", "archer")),
        ("engine.workers=", None),
        ("engine.workers=null", None),
        ("reward.schedule={gameplay_weight: [[0, 1], [1, 2]]}", {"gameplay_weight": ((0, 1), (1, 2))}),
        ("reward.schedule.gameplay_weight=[[0, 1e-1]]", {"gameplay_weight": ((0, 0.1),)}),
        *((f"targets.folder={path}", path) for path in ("1e3", "no", "a: b #2", r"C:\é", "[x]=y", "${HOME}")),
    ],
)
def test_set_reads_a_value_as_its_keys_type(override, expected):
    section, key = override.partition("=")[0].strip().split(".")[:2]
    assert getattr(getattr(load_settings(None, [override]), section), key) == expected


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.toml", '[training]\nseed = "${N:3}"\ncheckpoint_dir = "${PLACE:c:/x}/k" # ${UNSET}'),
        ("a.yaml", "training:\n  seed: ${N:3}\n  checkpoint_dir: ${PLACE:c:/x}/k # ${UNSET}"),
    ],
)
def test_a_variable_fills_one_value_and_cannot_add_syntax(write, name, text):
    training = load_settings(write(name, text), environ={"N": ""}).training
    assert (training.seed, training.checkpoint_dir) == (3, "c:/x/k")
    training = load_settings(write(name, text), environ={"N": "8", "PLACE": '"\nseed: 1 #'}).training
    assert (training.seed, training.checkpoint_dir) == (8, '"\nseed: 1 #/k')


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("mes réglages.TOML", "\ufeff\r\n# é\r\n[training]\r\n\r\n\tlearning_rate\t= 2e-4\r\n"),
        ("mes réglages.YML", "\ufeff---\r\nrender:\r\ntraining:\r\n\t\r\n\tlearning_rate:\t2e-4 # é\r\n"),
        ("mixed.yaml", "training:\n  seed: 0\n\tlearning_rate: 2e-4"),
        ("merged.yaml", "version: 1\ntraining:\n  <<: {learning_rate: 1}\n  learning_rate: 2e-4"),
    ],
)
def test_files_load_as_editors_save_them(write, name, text):
    assert load_settings(write(name, text)) == load_settings(
        write("clean.toml", "[training]\nlearning_rate = 0.0002\n")
    )


@budget(max_examples=30, derandomize=True, deadline=None, database=None)
@given(
    place=st.lists(st.sampled_from(["$", "${A}", "{", "null"]) | st.text(min_size=1), min_size=1).map(
        "".join
    ),
    rate=st.floats(1e-12, 1),
)
def test_written_settings_load_back_equal(tmp_path_factory, place, rate):
    changes = [f"logging.log_dir={place}", f"training.learning_rate={rate}", "environment.tower_types=basic"]
    original = load_settings("production", [*changes, "reward.schedule.gameplay_weight=[[0, 1], [1, 2]]"])
    assert original.logging.log_dir == place
    for ending, text in (("toml", settings_toml(original)), ("yaml", settings_yaml(original))):
        path = tmp_path_factory.getbasetemp() / f"written.{ending}"
        path.write_bytes(text.encode())
        assert load_settings(path) == original
