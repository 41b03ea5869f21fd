"""Policies at work in their environments, as torch networks or ONNX files. Needs no torch."""
