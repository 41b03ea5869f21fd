"""Child processes that cannot outlive this one."""

import os
import subprocess
import sys
import threading
from collections.abc import Mapping, Sequence
from concurrent.futures import Future
from pathlib import Path
from typing import IO

TETHER = Path(__file__).with_name("tether.py")


def start_child(
    command: Sequence[str],
    log: IO[bytes],
    environment: Mapping[str, str],
    keep_open: Sequence[int] = (),
    output: IO[bytes] | None = None,
    folder: Path | None = None,
    piped: bool = False,
) -> subprocess.Popen[bytes]:
    """Its standard output goes to `log` too, unless there is an `output`, or input and output are `piped`."""
    if sys.platform == "linux":
        command = [sys.executable, "-I", "-S", str(TETHER), str(os.getpid()), *command]
    started: Future[subprocess.Popen[bytes]] = Future()

    def parent() -> None:
        # Linux ties a child to the thread that started it, so this one stays until the child ends.
        try:
            # Its own session keeps Ctrl-C from reaching it before the trainer has saved.
            child = subprocess.Popen(
                command,
                stdin=subprocess.PIPE if piped else subprocess.DEVNULL,
                stdout=subprocess.PIPE if piped else output or log,
                stderr=log,
                cwd=folder,
                env={**os.environ, **environment},
                pass_fds=keep_open,
                start_new_session=True,
            )
        except OSError as error:
            started.set_exception(error)
        else:
            started.set_result(child)
            child.wait()

    threading.Thread(target=parent, daemon=True).start()
    return started.result()


def stop_child(child: subprocess.Popen[bytes], grace: float) -> None:
    """Give the child `grace` seconds to end by itself, then kill it."""
    try:
        child.wait(grace)
    except subprocess.TimeoutExpired:
        child.kill()
        child.wait()
