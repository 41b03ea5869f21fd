"""The threads that keep the engines busy while the main one learns."""

from concurrent.futures import ThreadPoolExecutor

import torch

from python_agent.config.schema import Settings
from python_agent.engine.bridge.client import usable_cores
from python_agent.learning.devices import is_using_a_gpu

# Each has a lot in hand, which keeps one engine busy while it is written and all of them while it is played.
# They share Python's lock, so more would only wait for each other; more ranks are the way to more writers.
MOST_THREADS = 8


class Background(ThreadPoolExecutor):
    def __init__(self, settings: Settings) -> None:
        self.size = 1 if settings.pipeline.mode == "serial" else min(max(usable_cores(), 2), MOST_THREADS)
        gpu = torch.cuda.current_device() if is_using_a_gpu() else None
        super().__init__(self.size, "background", _prepare_thread, (gpu,))

    def __exit__(self, *_: object) -> None:
        self.shutdown(cancel_futures=True)


def use_threads(count: int) -> None:
    """Set torch's CPU threads for the calling thread alone."""
    # A thread's first use of torch takes up the count that any thread set last. This is that first use.
    torch.get_num_threads()
    torch.set_num_threads(count)


def _prepare_thread(gpu: int | None) -> None:
    use_threads(1)
    if gpu is not None:
        torch.cuda.set_device(gpu)
