"""Validated settings: the schema, and the layers they are read from."""
