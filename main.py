"""Slopewise starts here, and opens the window or runs a command."""

import atexit
import gc
import io
import os
import sys
from argparse import Namespace
from functools import partial
from pathlib import Path


def main(arguments: list[str] | None = None) -> int:
    # Installed or in a clone, `gui` and `model` are found beside this file.
    sys.path.insert(0, str(Path(__file__).resolve().parent))
    # Blocks are too small to gain from BLAS threads, whose spinning would starve the window.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    if arguments is None:
        _tune_interpreter()
        _prepare_terminal()
    from model.cli.arguments import parse

    parsed = parse(sys.argv[1:] if arguments is None else arguments)
    return _open_window(parsed.file) if parsed.command is None else _run_command(parsed)


def _open_window(file: Path | None) -> int:
    from gui.shell.app import run_window

    return run_window(file)


def _tune_interpreter() -> None:
    """Call this only when the process is ours alone."""
    # Loading makes many objects and little garbage, so looking for it is time lost, at exit too.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    # A thread that returns from numpy, polars or Qt should not wait 5 ms for its turn.
    sys.setswitchinterval(0.0005)


def _prepare_terminal() -> None:
    """Call this only when the process is ours alone."""
    from model.cli.parser_words import translate_argparse

    translate_argparse()
    # A Windows code page has no R², and results are UTF-8 in any case.
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")


def _run_command(arguments: Namespace) -> int:
    from model.base.errors import InputError
    from model.base.progress import Job
    from model.cli import running

    if arguments.command == "export":
        from gui.export.headless import draw
        from model.cli.exporting import export

        command = partial(export, arguments, draw)
    else:
        command = partial(running.fit if arguments.command == "fit" else running.predict, arguments)
    try:
        Job().run(command)
    except InputError as error:
        running.note(str(error))
        return 2
    except KeyboardInterrupt:
        return 130
    return 0


if __name__ == "__main__":
    sys.exit(main())
