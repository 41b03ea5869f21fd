"""Godot: `install` finds and sets it up, and `bridge` starts it and asks it things."""
