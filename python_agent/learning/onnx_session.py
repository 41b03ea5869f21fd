"""An ONNX policy in ONNX Runtime, with its metadata checked."""

from collections.abc import Mapping
from functools import partial
from pathlib import Path

import onnxruntime

from python_agent.errors import InputError, SetupError
from python_agent.learning.episode import Policy

FORMAT = 1
CPU, CUDA = "CPUExecutionProvider", "CUDAExecutionProvider"


def open_policy(
    path: Path, expected: Mapping[str, str], content: bytes | None = None
) -> onnxruntime.InferenceSession:
    """`content` is the file's, where that has been read already."""
    try:
        session = session_for(path.read_bytes() if content is None else content)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None
    except Exception as error:  # ONNX Runtime's errors share no narrower base.
        raise InputError(f"{path}: not a usable ONNX model ({error})") from None
    found = session.get_modelmeta().custom_metadata_map
    for name, value in expected.items():
        if found.get(name) != value:
            raise InputError(
                f"{path}: its {name} is {found.get(name)}, but {value} is needed; train it again"
                + " with `towerforge train --rules RULES`, and give the result as --policy"
                * (name == "rules")
            )
    return session


def session_for(model: bytes, on_gpu: bool = False) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    if not on_gpu:
        return onnxruntime.InferenceSession(model, options, providers=[CPU])
    # CUDA's libraries come with torch's packages, where the system's loader does not look.
    onnxruntime.preload_dlls()
    session = onnxruntime.InferenceSession(model, options, providers=[CUDA, CPU])
    if CUDA not in session.get_providers():
        raise SetupError("training.device is cuda, but ONNX Runtime finds no GPU; use auto or cpu")
    return session


def policy_in(path: Path, expected: Mapping[str, str]) -> Policy:
    """The file as a function from its inputs to all its outputs."""
    return partial(open_policy(path, expected).run, None)
