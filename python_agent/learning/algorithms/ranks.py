"""The processes of one job under `torchrun`. Without it there is one, and everything here is a plain call.

Every rank runs the same code, and so must make the same calls here, in the same order, from its main
thread. Rank 0 leads: it alone writes the run folder, and decides whatever all must agree on.
"""

import os
import pickle
import time
import uuid
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from datetime import timedelta
from typing import Any, TypeVar

import torch
import torch.distributed as dist
import zstandard
from torch import Tensor, nn
from torch.nn.parallel import DistributedDataParallel

from python_agent.errors import TowerforgeError
from python_agent.learning.devices import training_device

Item = TypeVar("Item")
Result = TypeVar("Result")


@contextmanager
def joined_job(device: str, timeout: float) -> Iterator[None]:
    if not dist.is_torchelastic_launched():
        yield
        return
    if device != "cpu" and torch.cuda.is_available():
        torch.cuda.set_device(int(os.environ["LOCAL_RANK"]))
    has_gpu = training_device(device).type == "cuda"
    backend, limit = "cpu:gloo,cuda:nccl" if has_gpu else "gloo", timedelta(seconds=timeout)
    with _contact():
        store, own, size = next(dist.rendezvous("env://", timeout=limit))
        store = dist.PrefixStore(_name_of_this_start(store, own, size, timeout), store)
        dist.init_process_group(backend, store=store, rank=own, world_size=size, timeout=limit)
    try:
        yield
    finally:
        dist.destroy_process_group()


def rank() -> int:
    return dist.get_rank() if dist.is_initialized() else 0


def count() -> int:
    return dist.get_world_size() if dist.is_initialized() else 1


def own_part(items: Sequence[Item]) -> Sequence[Item]:
    """This rank's run of `items`. The ranks' runs, in order, are all of them."""
    return items[-(-len(items) * rank() // count()) : -(-len(items) * (rank() + 1) // count())]


def each(work: Callable[[], Result]) -> list[Result]:
    """What `work` gave on every rank. Where it failed on one, it fails on all."""
    if count() == 1:
        return [work()]
    outcomes: list[Any] = [None] * count()
    own = _outcome(work)
    with _contact():
        dist.all_gather_object(outcomes, own)
    return list(map(_opened, outcomes))


def together(work: Callable[[], Sequence[Item]]) -> list[Item]:
    """Every rank's items, in the ranks' order."""
    return [item for items in each(work) for item in items]


def lead(work: Callable[[], Result]) -> Result:
    """What `work` gave on the leader, which alone does it."""
    if count() == 1:
        return work()
    outcome = [_outcome(work) if rank() == 0 else b""]
    with _contact():
        dist.broadcast_object_list(outcome)
    return _opened(outcome[0])


def gradient_averager(network: nn.Module) -> Callable[[], None]:
    """A call that gives each rank the mean of all ranks' gradients. All start with the leader's weights."""
    if count() == 1:
        return lambda: None
    with _contact():
        shared = DistributedDataParallel(_Touch(network))

    def average() -> None:
        with _contact():
            shared().backward()

    return average


class _Touch(nn.Module):
    """Its backward pass adds nothing, but has the gradients already there averaged.

    The real passes stay outside of it, so that a rank that runs out of memory can start again alone.
    """

    def __init__(self, network: nn.Module) -> None:
        super().__init__()
        self.network = network

    def forward(self) -> Tensor:
        return 0 * torch.stack([weight.sum() for weight in self.parameters()]).sum()


def _name_of_this_start(store: dist.Store, own: int, size: int, timeout: float) -> str:
    """Torchrun keeps its store over a restart, and gloo would find the dead ranks' addresses in it."""
    if own:
        name = store.get(f"start/{store.add('tickets', 1)}").decode()
        store.add(name, 1)
        return name
    name, deadline = uuid.uuid4().hex, time.monotonic() + timeout
    while store.add(name, 0) < size - 1:
        if time.monotonic() > deadline:
            raise RuntimeError(f"Not all {size} ranks joined within pipeline.rank_timeout.")
        for ticket in range(store.add("tickets", 0)):
            store.set(f"start/{ticket + 1}", name)
        time.sleep(0.05)
    return name


def _outcome(work: Callable[[], object]) -> bytes:
    outcome: tuple[object, TowerforgeError | None]
    try:
        outcome = work(), None
    except TowerforgeError as error:
        outcome = None, error
    # Most of an episode is masks, which shrink many times over.
    return zstandard.compress(pickle.dumps(outcome), 1)


def _opened(outcome: bytes) -> Any:
    result, error = pickle.loads(zstandard.decompress(outcome))
    if error is not None:
        raise error
    return result


@contextmanager
def _contact() -> Iterator[None]:
    try:
        yield
    except RuntimeError as error:
        raise TowerforgeError(
            f"another rank has stopped or cannot be reached; the same command resumes. {error}"
        ) from None
