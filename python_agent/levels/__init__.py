"""Levels as data: briefs, the verdict on a level, and its file formats."""
