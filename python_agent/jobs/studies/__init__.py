"""The measurements behind the manual, each a `python -m` command."""
