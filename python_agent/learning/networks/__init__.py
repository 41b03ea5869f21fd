"""The policies' networks in torch, and their export to ONNX."""
