"""The failures that the command line reports as a message instead of a traceback."""


class TowerforgeError(Exception):
    """Something a person can act on. The message says what happened and what to do."""

    exit_code = 1


class InputError(TowerforgeError, ValueError):
    """A bad file, option or setting. The message names the file, the place and the fix."""

    exit_code = 2


class SetupError(TowerforgeError):
    """Godot, a display or another program is missing or unusable."""


class EngineError(TowerforgeError):
    """A Godot process died, hung or broke the protocol."""


class Stopped(TowerforgeError):
    """A job saved its work and ended because it was asked to."""

    exit_code = 130
