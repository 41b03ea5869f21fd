"""Levels to order, from an exported designer. Nothing here imports torch."""
