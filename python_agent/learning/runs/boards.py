"""Where a run's figures and pictures are shown: TensorBoard, and Weights & Biases if it is asked for."""

import threading
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np
from torch.utils.tensorboard import SummaryWriter

from python_agent.config.schema import Settings
from python_agent.errors import SetupError


class Boards:
    def __init__(self, run: Path, identity: str, settings: Settings, redone_from: int) -> None:
        self._wandb = None if settings.logging.wandb_project is None else _wandb_run(run, identity, settings)
        self._usual_hook, threading.excepthook = threading.excepthook, self._on_thread_error
        # TensorBoard hides what an earlier attempt logged from this step on.
        self._tensorboard = SummaryWriter(str(run / "tensorboard"), purge_step=redone_from)

    def record(self, values: Mapping[str, float], episodes: int) -> None:
        for name, value in values.items():
            self._tensorboard.add_scalar(name, value, episodes)
        if self._wandb is not None:
            self._wandb.log({**values, "episodes": episodes})

    def show(self, name: str, picture: np.ndarray, step: int) -> None:
        self._tensorboard.add_image(name, picture, step, dataformats="HWC")
        if self._wandb is not None:
            import wandb

            self._wandb.log({name: wandb.Image(picture), "episodes": step})

    def close(self) -> None:
        # On a full disk, the reason that the run stops is already on its way.
        with suppress(OSError):
            self._tensorboard.close()
        threading.excepthook = self._usual_hook
        if self._wandb is not None:
            self._wandb.finish()

    def _on_thread_error(self, failure: threading.ExceptHookArgs) -> None:
        """TensorBoard raises its writer's error again at the next record, where the run reports it."""
        is_tensorboards = type(failure.thread).__module__.startswith("tensorboard.")
        if not (is_tensorboards and isinstance(failure.exc_value, OSError)):
            self._usual_hook(failure)


def _wandb_run(run: Path, identity: str, settings: Settings) -> Any:
    try:
        import wandb
    except ImportError:
        raise SetupError("logging.wandb_project needs the `wandb` extra: pip install wandb") from None
    # A webhook's address is often its secret.
    config = settings.model_dump(mode="json", exclude={"alerts": {"webhook"}})
    try:
        started = wandb.init(
            project=settings.logging.wandb_project,
            dir=run,
            id=identity,
            name=run.resolve().name,
            config=config,
            resume="allow",
        )
    except wandb.Error as error:
        raise SetupError(f"Weights & Biases did not start: {error}") from None
    started.define_metric("*", step_metric="episodes")
    return started
