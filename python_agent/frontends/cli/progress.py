"""The bar that a long command shows on a terminal."""

from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress


def progress_bar(shows_count: bool = True) -> Progress:
    console = Console(stderr=True)
    columns = *Progress.get_default_columns(), *[MofNCompleteColumn()] * shows_count
    return Progress(*columns, console=console, transient=True, disable=not console.is_terminal)
