"""Slopewise: opens the window, or runs a command."""

import os
import sys
from argparse import Namespace
from importlib import import_module
from pathlib import Path
from threading import Thread


def main(arguments: list[str] | None = None) -> int:
    # Installed or in a clone, `gui` and `model` are found beside this file.
    sys.path.insert(0, str(Path(__file__).resolve().parent))
    # Blocks are too small to gain from BLAS threads, whose spinning would starve the window.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    from model.commands.arguments import parse

    parsed = parse(sys.argv[1:] if arguments is None else arguments)
    if parsed.command is None:
        from gui.app import run_window

        return run_window(parsed.file)
    return _run_command(parsed)


def _run_command(arguments: Namespace) -> int:
    from model.commands import running
    from model.errors import InputError

    try:
        if arguments.command == "export":
            from gui.export.command import export

            export(arguments)
        else:
            # scipy loads while polars, which needs no interpreter, reads the file.
            Thread(target=import_module, args=["scipy.special"]).start()
            {"fit": running.fit, "predict": running.predict}[arguments.command](arguments)
    except InputError as error:
        running.note(str(error))
        return 2
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except KeyboardInterrupt:
        return 130
    return 0


if __name__ == "__main__":
    sys.exit(main())
