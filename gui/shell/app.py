"""This starts the application, and catches what nobody expected."""

import gc
import logging
import signal
import sys
from contextlib import suppress
from logging.handlers import RotatingFileHandler
from pathlib import Path
from types import TracebackType

from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QApplication

from gui.kit import text_size, theme
from model.base.messages import tr
from model.base.version import __version__

from .recovery import data_folder
from .window import MainWindow


def prepare(app: QApplication) -> None:
    app.setOrganizationName("Slopewise")
    app.setApplicationName("Slopewise")
    app.setApplicationVersion(__version__)
    theme.apply()
    text_size.apply(text_size.chosen())


def report_surprises(window: MainWindow) -> None:
    """The document is immutable, so an exception cannot have left it half changed."""
    log, path = logging.getLogger("slopewise"), data_folder() / "slopewise.log"
    log.addHandler(logging.StreamHandler())
    with suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        log.addHandler(
            RotatingFileHandler(path, maxBytes=1_000_000, backupCount=1, encoding="utf-8", delay=True)
        )

    def report(kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
        log.error("Slopewise %s", __version__, exc_info=(kind, error, trace))
        window.errors.tell(
            tr(
                "Something went wrong ({error}). Your data is still here.",
                error=f"{kind.__name__}: {error!s:.200}",
            ),
            {tr("Show the log"): lambda: QDesktopServices.openUrl(QUrl.fromLocalFile(path))},
        )

    sys.excepthook = report


def run_window(file: Path | None) -> int:
    app = QApplication(sys.argv[:1])
    prepare(app)
    app.styleHints().colorSchemeChanged.connect(lambda: theme.apply())
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    window = MainWindow()
    report_surprises(window)
    window.show()
    if file is not None:
        window.opening.open(file)
    # What is loaded by now stays for good, so the collector need never pause a drag to look at it.
    gc.freeze()
    return app.exec()
