"""The networks, in torch and as ONNX files."""
