"""Settings that are wrong are refused with the source, the key and the fix, all at once."""

import pytest
from hypothesis import given
from hypothesis import settings as budget
from hypothesis import strategies as st

from python_agent.config.keys import all_fields
from python_agent.config.loading import load_settings
from python_agent.errors import InputError

WEIGHTS = ("gameplay_weight", "visual_quality_weight", "code_quality_weight", "performance_weight")
MISTAKES = {
    "training": ["seed=1", "seed=2", "batch_size=0", "gamma=nan", "learnig_rate=0.1", "pool_size=2"],
    "rendr": ["width=100"],
    "environment": ['tower_types=["basic", "canon"]'],
    "reward": ["ssim_weight=-1", *(f"{name}=0" for name in WEIGHTS)],
}


def refusal(*arguments, **options) -> str:
    with pytest.raises(InputError) as caught:
        load_settings(*arguments, **options)
    return str(caught.value)


@pytest.mark.parametrize(("ending", "header", "separator"), [("toml", "[{}]", " = "), ("yaml", "{}:", ": ")])
def test_all_mistakes_are_reported_together(write, ending, header, separator):
    lines = []
    for section, entries in MISTAKES.items():
        lines += [header.format(section), *(f"  {entry.replace('=', separator)}" for entry in entries)]
    path = write(f"bad.{ending}", "\n".join(lines))
    message = refusal(path)
    for expected in (
        "seed is set twice",
        "line 3",
        "training.batch_size: should be greater than or equal to 1",
        "training.gamma: should be a finite number",
        "did you mean training.learning_rate?",
        "did you mean render.pool_size?",
        "rendr: unknown section; did you mean render?",
        "unknown tower 'canon'; did you mean cannon?",
        "reward.ssim_weight",
        "all zero",
    ):
        assert expected in message
    assert message.count(path) == 9


def test_each_problem_names_its_own_layer():
    message = refusal("gone.yaml", ["training.device=cdua", "seed"], environ={"MAX_EPISODES": "many"})
    assert "gone.yaml: No such file" in message
    assert "environment variable MAX_EPISODES: training.max_episodes: should be a whole number" in message
    assert "--set: training.device" in message and "did you mean cuda?" in message
    assert "--set seed: write KEY=VALUE" in message
    assert "RL_ENVIRONMENT=stagin" in refusal(environ={"RL_ENVIRONMENT": "stagin"})
    assert "did you mean production?" in refusal("prodution")


def test_a_bad_value_causes_no_contradiction_with_its_default():
    assert "multiple of heads" in refusal(None, ["model.width=10"])
    assert "multiple of heads" not in refusal(None, ["model.width=10", "model.heads=five"])


def test_towers_are_checked_against_the_rules_in_use(write):
    rules = "environment.rules=" + write("rules.json", '{"towers": [{"name": "laser"}]}')
    assert load_settings(None, [rules, "environment.tower_types=laser"]).environment.tower_types == ("laser",)
    assert "unknown tower 'basic'" in refusal(None, [rules, "environment.tower_types=basic"])


BOMB = "a0: &a0 [x]\n" + "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n}, ' * 9}]\n" for n in range(12))


@pytest.mark.parametrize(
    ("ending", "content", "expected"),
    [
        ("toml", "[training]\nbatch_size = true", "should be a whole number"),
        ("toml", "[training]\nseed = ${SEED:1}", "put ${...} in quotes"),
        ("toml", "[training]\n[render]\n[training]", "line 3"),
        ("toml", "version = 2", "version: should be 1"),
        ("toml", "training = 3", "not a single value"),
        ("toml", "a = " + "9" * 9000, "too many digits"),
        ("toml", "a = " + "[" * 30_000, "nested"),
        ("toml", "a." * 15_000 + "a = 1", "nested"),
        ("toml", "#" * 70_000, "larger than the limit of 32 KB"),
        ("toml", "version = 1".encode("utf-16"), "save it as UTF-8"),
        ("yaml", "training:\n  seed: ${NO_SUCH_VARIABLE}", "NO_SUCH_VARIABLE is not set"),
        ("yaml", "training:\n  seed:", "it is empty"),
        ("yaml", "training.seed: 1", "inside its section"),
        ("yaml", "training:\n  seed: 1\n gamma: 1", "line 3"),
        ("yaml", "training:\n  seed:\xa01\n  gamma: 1", "line 2 has a no-break space"),
        ("yaml", "- training", "expected sections"),
        ("yaml", "a: \0", "control characters"),
        ("yaml", "a: " + "[" * 30_000, "nested"),
        ("yaml", "a: &a [*a]", "nested"),
        ("yaml", BOMB, "with aliases written out"),
    ],
    ids=lambda value: repr(value[:24]),
)
def test_a_bad_file_is_named_with_the_reason(write, ending, content, expected):
    path = write(f"bad.{ending}", content)
    message = refusal(path)
    assert message.startswith(f"{path}: ")
    assert expected in message


@budget(max_examples=300, derandomize=True, deadline=None, database=None)
@given(
    key=st.sampled_from([".".join(key) for key, _ in all_fields()] + ["reward", "environment.grid_size"]),
    value=st.text("[]{},:&*!$-.e019 an\"'", max_size=10),
)
def test_any_override_loads_or_is_refused_by_section(key, value):
    try:
        load_settings(None, [f"{key}={value}"])
    except InputError as error:
        assert key.partition(".")[0] in str(error)
