"""Towerforge: trains a level designer against a real Godot game."""
