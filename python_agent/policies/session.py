"""An ONNX policy in ONNX Runtime, with its metadata checked."""

from collections.abc import Mapping
from pathlib import Path

import onnxruntime

from python_agent.errors import InputError

FORMAT = 1


def open_policy(
    path: Path, expected: Mapping[str, str], content: bytes | None = None
) -> onnxruntime.InferenceSession:
    """`content` is the file's, where that has been read already."""
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    try:
        model = path.read_bytes() if content is None else content
        session = onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None
    except Exception as error:  # ONNX Runtime's errors share no narrower base.
        raise InputError(f"{path}: not a usable ONNX model ({error})") from None
    found = session.get_modelmeta().custom_metadata_map
    for name, value in expected.items():
        if found.get(name) != value:
            raise InputError(
                f"{path}: its {name} is {found.get(name)}, but {value} is needed; train it again"
            )
    return session
