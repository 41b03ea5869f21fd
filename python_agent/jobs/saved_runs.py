"""Wherever a policy's ONNX file is asked for, a run's folder or one of its checkpoints will do."""

import logging
from pathlib import Path

from python_agent.distribution import explaining_missing_packages
from python_agent.errors import InputError
from python_agent.learning.runs.status import identity_of, settings_of, state_of

log = logging.getLogger(__name__)


def is_a_saved_run(path: Path) -> bool:
    if path.is_dir():
        return any((folder / "run.json").is_file() for folder in (path, path.parent))
    return path.suffix.lower() == ".pt"


def policy_file(path: Path, agent: str) -> Path:
    """Any other path is returned as it is. A checkpoint is exported once, into its run's folder."""
    if not is_a_saved_run(path):
        return path
    if not path.exists():
        raise InputError(f"{path}: there is no such file")
    run = next((one for one in (path, *path.absolute().parents) if (one / "run.json").is_file()), None)
    if run is None:
        raise InputError(f"{path}: a checkpoint needs its run's settings; give the run's folder")
    if (found := identity_of(run)["agent"]) != agent:
        raise InputError(f"{path}: this run trains the {found}, and the {agent} is needed")
    if path.is_dir() and state_of(run) == "finished":
        return run / f"{agent}.onnx"
    with explaining_missing_packages():
        return _exported(run, None if path.is_dir() else path, agent)


def _exported(run: Path, checkpoint: Path | None, agent: str) -> Path:
    from python_agent.learning.runs.checkpoints import checkpoints_of, read_checkpoint
    from python_agent.learning.training.saved_policy import export_checkpoint

    settings = settings_of(run)
    saved = checkpoints_of(run, settings.training.checkpoint_dir, identity_of(run)["id"]).saved()
    for path in [checkpoint] if checkpoint else saved:
        exported = run / f"{agent}-{path.stem}.onnx"
        if exported.exists() and exported.stat().st_mtime_ns > path.stat().st_mtime_ns:
            return exported
        if (content := read_checkpoint(path)) is not None:
            log.warning("exporting %s as %s", path, exported)
            try:
                export_checkpoint(content, settings, agent, exported)
            except OSError as error:
                raise InputError(
                    f"{run}: {error.strerror}; copy the run to a folder that can be written"
                ) from None
            return exported
    raise InputError(
        f"{checkpoint} is damaged; give the run's folder" if checkpoint else f"{run} has saved nothing yet"
    )
