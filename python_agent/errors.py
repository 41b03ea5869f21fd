"""The failures that the command line reports as a message instead of a traceback."""


class TowerforgeError(Exception):
    """Something a person can act on. The message says what happened and what to do."""

    exit_code = 1

    def __reduce__(self) -> tuple[object, ...]:
        # It travels between ranks, and some subclasses take more than the message.
        return _rebuilt, (type(self), self.args), vars(self)


def _rebuilt(kind: type[TowerforgeError], args: tuple[object, ...]) -> TowerforgeError:
    return kind.__new__(kind, *args)


class InputError(TowerforgeError, ValueError):
    """A bad file, option or setting. The message names the file, the place and the fix."""

    exit_code = 2


class NotFound(InputError):
    """A run, job or level that was asked for by name does not exist."""


class SetupError(TowerforgeError):
    """Godot, a display or another program is missing or unusable."""


class EngineError(TowerforgeError):
    """A Godot process died, hung or broke the protocol. A run records it under its `kind`."""

    def __init__(self, message: str, kind: str = "engine_died") -> None:
        super().__init__(message)
        self.kind = kind


class LevelCrash(EngineError):
    """Godot fails on each of these `programs`, every time."""

    def __init__(self, message: str, programs: list[str]) -> None:
        super().__init__(message, "level_set_aside")
        self.programs = programs


class RewardError(TowerforgeError):
    """A level could not be given a reward. A run records it under its `kind`."""

    def __init__(self, message: str, kind: str) -> None:
        super().__init__(message)
        self.kind = kind


class Stopped(TowerforgeError):
    """A job saved its work and ended because it was asked to."""

    exit_code = 130
