"""View offers the languages here. A change needs a new start, which reopens the present file."""

import sys
from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QProcess
from PySide6.QtWidgets import QMenu

from gui.kit import language
from gui.kit.banner import Banner
from gui.kit.widgets import item
from model.base import messages
from model.base.languages import LANGUAGES
from model.base.messages import tr
from model.base.resources import RESOURCES

from .saving import Saving


class LanguageChoice:
    def __init__(self, saving: Saving, offer: Banner, close: Callable[[], None]) -> None:
        self._saving, self._offer, self._close = saving, offer, close

    def fill(self, offer: QMenu) -> None:
        for choice, title in {language.SYSTEM: tr("System"), **LANGUAGES}.items():
            item(offer, title, partial(self._choose, choice), checked=choice == language.chosen())

    def _choose(self, choice: str) -> None:
        language.choose(choice)
        if language.wanted() == messages.language():
            self._offer.hide()
            return
        with messages.in_language(language.wanted()):
            self._offer.tell(
                tr("Slopewise will be in this language from its next start."),
                {tr("Restart now"): partial(self._saving.once_safe, self._restart, closing=True)},
            )

    def _restart(self) -> None:
        script = [] if getattr(sys, "frozen", False) else [str(RESOURCES.parent / "main.py")]
        file = [self._saving.path] if self._saving.path else []
        self._close()
        QProcess.startDetached(sys.executable, [*script, *file])
