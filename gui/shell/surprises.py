"""This catches what nobody expected. The document is immutable, so it cannot be left half changed."""

import logging
import sys
from contextlib import suppress
from logging.handlers import RotatingFileHandler
from types import TracebackType

from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices

from gui.kit.banner import Banner
from model.base.messages import tr
from model.base.version import __version__

from . import recovery


def report_surprises(errors: Banner) -> None:
    log, path = logging.getLogger("slopewise"), recovery.data_folder() / "slopewise.log"
    log.addHandler(logging.StreamHandler())
    with suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        log.addHandler(
            RotatingFileHandler(path, maxBytes=1_000_000, backupCount=1, encoding="utf-8", delay=True)
        )

    def report(kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
        log.error("Slopewise %s", __version__, exc_info=(kind, error, trace))
        errors.tell(
            tr(
                "Something went wrong ({error}). Your data is still here.",
                error=f"{kind.__name__}: {error!s:.200}",
            ),
            {tr("Show the log"): lambda: QDesktopServices.openUrl(QUrl.fromLocalFile(path))},
        )

    sys.excepthook = report
