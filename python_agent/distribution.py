"""Which of the two distributions is installed: `towerforge`, or `towerforge-light`, which has no torch."""

from collections.abc import Iterator
from contextlib import contextmanager

from python_agent.errors import SetupError

FULL, LIGHT = "towerforge", "towerforge-light"
GET_THE_REST = (
    "In a checkout, run `./run_headless.sh --setup`. With pip, run "
    f"`pip uninstall -y {LIGHT} onnxruntime`, then `pip install .` in a checkout."
)


def installed() -> str:
    from importlib.metadata import distributions

    return LIGHT if any(distributions(name=LIGHT)) and not any(distributions(name=FULL)) else FULL


@contextmanager
def explaining_missing_packages() -> Iterator[None]:
    try:
        yield
    except ModuleNotFoundError as error:
        if installed() != LIGHT:
            raise
        raise SetupError(
            f"this needs {error.name}, which the light set-up leaves out. {GET_THE_REST}"
        ) from None
