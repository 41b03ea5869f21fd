"""What scoring raises."""


class ScoringError(ValueError):
    """Pictures, options or a weights file that cannot be used. The message says what to change."""


class WeightsError(RuntimeError):
    """Pretrained weights are not on this machine and could not be fetched."""
