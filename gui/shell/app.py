"""This starts the application. The rest of `gui` is imported only once the language is known."""

import gc
import signal
import sys
from pathlib import Path

from PySide6.QtCore import QEvent, Signal
from PySide6.QtGui import QFileOpenEvent
from PySide6.QtWidgets import QApplication

from gui.kit import language
from model.base.version import __version__


class Application(QApplication):
    openRequested = Signal(object)
    """macOS asks for a file from Finder by an event, and not by an argument."""

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QFileOpenEvent) and event.file():
            self.openRequested.emit(Path(event.file()))
            return True
        return super().event(event)


def prepare(app: QApplication) -> None:
    app.setOrganizationName("Slopewise")
    app.setApplicationName("Slopewise")
    app.setApplicationVersion(__version__)
    app.setDesktopFileName("slopewise")
    language.apply(app)
    from gui.kit import text_size, theme

    theme.apply()
    text_size.apply(text_size.chosen())


def run_window(file: Path | None) -> int:
    app = Application(sys.argv[:1])
    prepare(app)
    from gui.kit import theme

    from .surprises import report_surprises
    from .window import MainWindow

    app.styleHints().colorSchemeChanged.connect(lambda: theme.apply())
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    with theme.held_back():
        window = MainWindow()
    report_surprises(window.errors)
    app.openRequested.connect(window.opening.open)
    window.show()
    if file is not None:
        window.opening.open(file)
    # What is loaded by now stays for good, so the collector need never pause a drag to look at it.
    gc.freeze()
    return app.exec()
