"""Godot processes, and the batched requests that they answer."""
