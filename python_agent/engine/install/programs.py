"""Running an outside program during set-up, with a deadline and a readable failure."""

import subprocess
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path

from python_agent.errors import SetupError
from python_agent.platforms import join_command

_LINES_SHOWN = 15


def announce(step: str) -> None:
    print(f"set-up: {step}", file=sys.stderr, flush=True)


def run_program(
    command: Sequence[str | Path],
    *,
    seconds: float,
    env: Mapping[str, str] | None = None,
    cwd: Path | None = None,
) -> str:
    """Return the program's stdout, or raise `SetupError` with the end of all that it printed."""
    words = [str(word) for word in command]
    try:
        done = subprocess.run(
            words,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            timeout=seconds,
            env=env,
            cwd=cwd,
        )
    except subprocess.TimeoutExpired:
        raise SetupError(f"`{join_command(words)}` did not finish within {seconds:g} s") from None
    except OSError as error:
        raise SetupError(f"cannot run {words[0]}: {error.strerror}") from None
    if done.returncode != 0:
        ending = (done.stdout + done.stderr).splitlines()[-_LINES_SHOWN:]
        raise SetupError("\n".join([f"`{join_command(words)}` exited with {done.returncode}", *ending]))
    return done.stdout
