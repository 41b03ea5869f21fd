"""Ctrl-C and SIGTERM, put off until the trainer can save."""

import os
import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from python_agent.platforms import STOP_SIGNALS


@contextmanager
def stop_requests() -> Iterator[threading.Event]:
    """Yield an event that the first signal sets. A second signal stops at once."""
    requested = threading.Event()

    def on_signal(*_: object) -> None:
        if requested.is_set():
            raise KeyboardInterrupt
        requested.set()
        # `print` may be what the signal interrupted, and cannot be entered twice.
        with suppress(OSError):
            os.write(2, b"\nStopping once this step is saved. Ctrl-C again stops at once, and loses it.\n")

    # Only the main thread may handle signals.
    is_main = threading.current_thread() is threading.main_thread()
    before = {number: signal.signal(number, on_signal) for number in STOP_SIGNALS if is_main}
    try:
        yield requested
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)
