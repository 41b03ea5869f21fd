"""`tether.py PARENT_ID COMMAND...` becomes COMMAND, which Linux kills when its parent dies.

An engine quits by itself when its socket closes; this covers one that is hung, and Xvfb.
"""

import ctypes
import os
import signal
import sys

PR_SET_PDEATHSIG = 1

if __name__ == "__main__":
    ctypes.CDLL(None).prctl(PR_SET_PDEATHSIG, signal.SIGKILL)
    if os.getppid() == int(sys.argv[1]):
        try:
            os.execvp(sys.argv[2], sys.argv[2:])
        except OSError as error:
            sys.exit(f"cannot run {sys.argv[2]}: {error.strerror}")
