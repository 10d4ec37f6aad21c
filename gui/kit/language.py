"""The window's language is the one chosen under View, or else the system's.

Texts are translated as their modules load, so this must be applied before the rest of `gui` is imported.
"""

from PySide6.QtCore import QLibraryInfo, QLocale, QSettings, QTranslator
from PySide6.QtGui import QFontInfo
from PySide6.QtWidgets import QApplication

from model.base import messages
from model.base.languages import LANGUAGES, asked_for, closest

SYSTEM = ""
# On a system in another language, Qt would fall back on any font with these characters, even a Japanese one.
_FONTS = {
    "zh_CN": ("Microsoft YaHei UI", "PingFang SC", "Noto Sans CJK SC", "WenQuanYi Micro Hei"),
    "zh_TW": ("Microsoft JhengHei UI", "PingFang TC", "Noto Sans CJK TC", "WenQuanYi Micro Hei"),
}


def chosen() -> str:
    return choice if (choice := str(QSettings().value("language", SYSTEM))) in LANGUAGES else SYSTEM


def choose(choice: str) -> None:
    QSettings().setValue("language", choice)


def wanted() -> str:
    # A program that is started from macOS's Finder has no language in its environment.
    return chosen() or closest(asked_for() or QLocale.system().uiLanguages())


def fonts() -> tuple[str, ...]:
    return _FONTS.get(messages.language(), ())


def apply(app: QApplication) -> None:
    """Translate our texts, and Qt's own, such as Cancel."""
    messages.speak(language := wanted())
    if fonts():
        font = app.font()
        font.setFamilies([QFontInfo(font).family(), *fonts()])
        app.setFont(font)
    translator = QTranslator(app)
    if translator.load(f"qtbase_{language}", QLibraryInfo.path(QLibraryInfo.LibraryPath.TranslationsPath)):
        app.installTranslator(translator)
