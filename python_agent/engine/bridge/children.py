"""Child processes that cannot outlive this one. Each leads a group, which Ctrl-C does not reach."""

import os
import signal
import subprocess
import sys
import tempfile
import threading
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import Future
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, Any

from python_agent.platforms import HOST, REOPENING

TETHER = Path(__file__).with_name("tether.py")
Child = subprocess.Popen[bytes]


def start_child(
    command: Sequence[str],
    log: IO[bytes],
    environment: Mapping[str, str],
    keep_open: Sequence[int] = (),
    output: IO[bytes] | None = None,
    folder: Path | None = None,
    piped: bool = False,
) -> Child:
    """Its standard output goes to `log` too, unless there is an `output`, or input and output are `piped`."""
    started: Future[Child] = Future()

    def parent() -> None:
        # Linux ties a child to the thread that started it, so this one stays until the child ends.
        try:
            with _tethered(
                command,
                keep_open,
                stdin=subprocess.PIPE if piped else subprocess.DEVNULL,
                stdout=subprocess.PIPE if piped else output or log,
                stderr=log,
                cwd=folder,
                env={**os.environ, **environment},
            ) as child:
                started.set_result(child)
                child.wait()
        except Exception as error:
            started.set_exception(error)

    threading.Thread(target=parent, daemon=True).start()
    return started.result()


def stop_child(child: Child, grace: float) -> None:
    """Give the child `grace` seconds to end by itself, then kill it."""
    try:
        child.wait(grace)
    except subprocess.TimeoutExpired:
        child.kill()
        child.wait()


def followed_log() -> tuple[IO[bytes], IO[str]]:
    """A temporary file to give a child and then close, and a reader with its own place in that file."""
    log = tempfile.NamedTemporaryFile(prefix="towerforge-log-")  # noqa: SIM115
    reader = os.fdopen(os.open(log.name, os.O_RDONLY | REOPENING), encoding="utf-8", errors="replace")
    return log, reader


if sys.platform == "win32":
    import win32api
    import win32job

    @contextmanager
    def _tethered(command: Sequence[str], _keep_open: Sequence[int], **options: Any) -> Iterator[Child]:
        """Windows ends all in a job object when its last handle is closed, as it is when we die."""
        job, kind = win32job.CreateJobObject(None, ""), win32job.JobObjectExtendedLimitInformation
        limits = win32job.QueryInformationJobObject(job, kind)
        limits["BasicLimitInformation"]["LimitFlags"] = win32job.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
        win32job.SetInformationJobObject(job, kind, limits)
        child = subprocess.Popen(command, creationflags=subprocess.CREATE_NEW_PROCESS_GROUP, **options)
        # A child that has ended already cannot be added.
        with suppress(win32job.error):
            win32job.AssignProcessToJobObject(job, child._handle)  # type: ignore[attr-defined]
        try:
            yield child
        finally:
            job.Close()

    def ask_to_stop(child: Child) -> None:
        """A trainer then saves first. Without a console there is no way to ask."""
        try:
            # Where this fails, `send_signal` raises a SystemError in Python 3.11.
            win32api.GenerateConsoleCtrlEvent(signal.CTRL_BREAK_EVENT, child.pid)
        except win32api.error:
            child.kill()

    def kill_group(child: Child) -> None:
        """End the child, and all that it started."""
        child.kill()

else:

    @contextmanager
    def _tethered(command: Sequence[str], keep_open: Sequence[int], **options: Any) -> Iterator[Child]:
        def tied(how: str, number: int, passed: Sequence[int]) -> Child:
            tethered = [sys.executable, "-I", "-S", str(TETHER), how, str(number), *command]
            return subprocess.Popen(tethered, pass_fds=passed, start_new_session=True, **options)

        if HOST.system == "linux":
            yield tied("parent", os.getpid(), keep_open)
            return
        reading, writing = os.pipe()
        with os.fdopen(writing, "wb"):
            with os.fdopen(reading, "rb"):
                child = tied("pipe", reading, [*keep_open, reading])
            yield child

    def ask_to_stop(child: Child) -> None:
        """A trainer then saves first."""
        child.terminate()

    def kill_group(child: Child) -> None:
        """End the child, and all that it started."""
        # macOS refuses the signal to a group whose members have all ended.
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(child.pid, signal.SIGKILL)
