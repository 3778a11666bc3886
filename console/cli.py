"""The `safelaunch` command."""

import os
import sys
import traceback
from typing import Annotated

import typer

from console.commands import (
    check,
    develop,
    evaluate,
    fly,
    label,
    replay,
    report,
    serve,
    survey,
    train,
    upkeep,
)
from core.errors import InputError

ERROR = 2

app = typer.Typer(
    help="Is the way clear for the drone? Start with `safelaunch console`.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode="markdown",
    pretty_exceptions_enable=False,  # They print local variables, such as a camera's password.
)
# In the order of `--help`, where each command names its own section.
for group in (serve, survey, check, replay, report, upkeep, evaluate, label, fly, train, develop):
    app.add_typer(group.commands)


def _print_version(is_asked: bool) -> None:
    if is_asked:
        from importlib.metadata import version

        typer.echo(f"safelaunch {version('safelaunch')}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", help="Print the version.", callback=_print_version)
    ] = False,
) -> None:
    pass


def main() -> None:
    # Small arrays on a small computer: thread pools cost more than they give.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    os.environ.setdefault("OPENCV_FOR_THREADS_NUM", "1")
    try:
        app()
    except (InputError, OSError) as error:
        print(f"error: {error}", file=sys.stderr)
        sys.exit(ERROR)
    except Exception:  # Python's own status for a crash is 1, which here means "unsafe".
        traceback.print_exc()
        sys.exit(ERROR)
