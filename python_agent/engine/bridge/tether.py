"""`tether.py parent ID COMMAND...` or `tether.py pipe FD COMMAND...` becomes COMMAND, tied to its parent.

An engine quits by itself when its socket closes; this covers one that is hung, and Xvfb.
"""

import ctypes
import os
import signal
import sys

PR_SET_PDEATHSIG = 1


def tie_to_parent(parent: int) -> None:
    """Linux itself sends the signal."""
    ctypes.CDLL(None).prctl(PR_SET_PDEATHSIG, signal.SIGKILL)
    if os.getppid() != parent:
        sys.exit()


def tie_to_pipe(pipe: int) -> None:
    """Elsewhere a watcher does, when the pipe that only the parent writes to is closed."""
    watched = os.getpid()
    if os.fork() == 0:
        os.closerange(0, 3)
        os.read(pipe, 1)
        if os.getppid() == watched:
            os.kill(watched, signal.SIGKILL)
        os._exit(0)
    os.close(pipe)


if __name__ == "__main__":
    {"parent": tie_to_parent, "pipe": tie_to_pipe}[sys.argv[1]](int(sys.argv[2]))
    try:
        os.execvp(sys.argv[3], sys.argv[3:])
    except OSError as error:
        sys.exit(f"cannot run {sys.argv[3]}: {error.strerror}")
