"""Text for users goes through gettext here, as whole sentences with named fields."""

import gettext
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path

_CATALOGUE = gettext.translation("slopewise", Path(__file__).parents[2] / "resources/locale", fallback=True)
_ENGLISH = gettext.NullTranslations()
_for_programs = ContextVar("for_programs", default=False)


def is_for_programs() -> bool:
    return _for_programs.get()


def _catalogue() -> gettext.NullTranslations:
    return _ENGLISH if is_for_programs() else _CATALOGUE


def tr(sentence: str, /, **fields: object) -> str:
    """Translate a sentence and fill in its fields. Given none, it leaves them for `str.format`."""
    translated = _catalogue().gettext(sentence)
    return translated.format(**fields) if fields else translated


def trn(singular: str, plural: str, count: int, /, **fields: object) -> str:
    """Translate the form of a sentence that suits `count`, which is a field too."""
    return _catalogue().ngettext(singular, plural, count).format(**fields | {"count": count})


def later(singular: str, plural: str | None = None) -> tuple[str, str]:
    """Mark a sentence for the catalogue, where it is declared apart from the `trn` that fills it in."""
    return singular, plural or singular


@contextmanager
def in_english() -> Iterator[None]:
    """Leave this thread's texts untranslated, as programs read JSON, CSV and code in any country."""
    token = _for_programs.set(True)
    try:
        yield
    finally:
        _for_programs.reset(token)
