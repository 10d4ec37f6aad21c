"""The window's language is the one chosen under View, or else the system's.

Texts are translated as their modules load, so this must be applied before the rest of `gui` is imported.
"""

from PySide6.QtCore import QCoreApplication, QLibraryInfo, QLocale, QSettings, QTranslator

from model.base import messages
from model.base.languages import LANGUAGES, asked_for, closest

SYSTEM = ""


def chosen() -> str:
    return choice if (choice := str(QSettings().value("language", SYSTEM))) in LANGUAGES else SYSTEM


def choose(choice: str) -> None:
    QSettings().setValue("language", choice)


def wanted() -> str:
    # A program that is started from macOS's Finder has no language in its environment.
    return chosen() or closest(asked_for() or QLocale.system().uiLanguages())


def apply(app: QCoreApplication) -> None:
    """Translate our texts, and Qt's own, such as Cancel."""
    messages.speak(language := wanted())
    translator = QTranslator(app)
    if translator.load(f"qtbase_{language}", QLibraryInfo.path(QLibraryInfo.LibraryPath.TranslationsPath)):
        app.installTranslator(translator)
