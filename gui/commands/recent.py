"""This is the list of recent files."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QSettings
from PySide6.QtWidgets import QMenu

from gui.kit.widgets import item
from model.base.messages import tr

_MOST_RECENT = 10


def recent_files() -> list[Path]:
    names = QSettings().value("recent", [], list)
    return [Path(name) for name in names] if isinstance(names, list) else []


def remember(path: Path) -> None:
    names = dict.fromkeys(str(known) for known in (path.resolve(), *recent_files()))
    QSettings().setValue("recent", [*names][:_MOST_RECENT])


def fill_recent(offer: QMenu, open_file: Callable[[Path], None]) -> None:
    for path in recent_files():
        item(offer, f"{path.name}    {path.parent}", partial(open_file, path))
    if offer.isEmpty():
        offer.addAction(tr("No recent files")).setEnabled(False)
    else:
        offer.addSeparator()
        item(offer, tr("Clear this list"), lambda: QSettings().remove("recent"))
