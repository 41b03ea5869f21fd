"""A designer's graph in two parts, so that a picture is read once and not at every statement."""

import onnx
from onnx.utils import Extractor

LAST_WEIGHT_OF_THE_READER = "network.reader.norm.weight"


def reader_and_writer(content: bytes) -> tuple[bytes, bytes] | None:
    """Both take the graph's inputs, and the writer also the reader's output. None for another network."""
    model = onnx.load_from_string(content)
    cells = [node.output[0] for node in model.graph.node if LAST_WEIGHT_OF_THE_READER in node.input]
    if len(cells) != 1:
        return None
    inputs, outputs = ([item.name for item in items] for items in (model.graph.input, model.graph.output))
    parts = Extractor(model)
    return (
        parts.extract_model(inputs, cells).SerializeToString(),
        parts.extract_model([*inputs, *cells], outputs).SerializeToString(),
    )
