"""Environments over the Godot game."""
