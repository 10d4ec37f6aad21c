"""Text for users goes through gettext here, as whole sentences with named fields."""

import gettext
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from typing import TypeVar

from .languages import ENGLISH, asked_for, closest
from .resources import RESOURCES

T = TypeVar("T")
_FOR_PROGRAMS = "C"
_spoken = closest(asked_for())
_meanwhile: ContextVar[str | None] = ContextVar("language", default=None)


def speak(language: str) -> None:
    """Choose the language. Modules that are loaded by now have translated some of their texts already."""
    global _spoken
    _spoken = language


def language() -> str:
    return _meanwhile.get() or _spoken


def is_for_programs() -> bool:
    return _meanwhile.get() == _FOR_PROGRAMS


def catalogue() -> gettext.NullTranslations:
    return _catalogue_of(language())


@cache
def _catalogue_of(language: str) -> gettext.NullTranslations:
    if language in (ENGLISH, _FOR_PROGRAMS):
        return gettext.NullTranslations()
    return gettext.translation("slopewise", RESOURCES / "locale", [language])


class _Translated(str):
    """It keeps its English form, for what is worked out for people and later saved or given to programs."""

    english: str

    def format(self, *_: object, **fields: object) -> str:
        return _filled(super().__str__(), self.english, fields)

    def __str__(self) -> str:
        return self


def _paired(translated: str, original: str) -> str:
    if is_for_programs():
        translated = original
    if translated == original and "{" not in original:  # Fields that are yet to come may be translated.
        return original
    text = _Translated(translated)
    text.english = original
    return text


def english(value: T) -> T | str:
    """Return the English form of a translated text or error, and anything else as it is."""
    text = str(value) if isinstance(value, Exception) else value
    return text.english if isinstance(text, _Translated) else value


def _filled(translated: str, original: str, fields: dict[str, object]) -> str:
    if language() == ENGLISH:
        return original.format(**fields)
    in_english = {name: english(value) for name, value in fields.items()}
    return _paired(translated.format(**fields), original.format(**in_english))


def tr(sentence: str, /, **fields: object) -> str:
    """Translate a sentence and fill in its fields. Given none, it leaves them for `str.format`."""
    translated = catalogue().gettext(sentence)
    return _filled(translated, sentence, fields) if fields else _paired(translated, sentence)


def trn(singular: str, plural: str, count: int, /, **fields: object) -> str:
    """Translate the form of a sentence that suits `count`, which is a field too."""
    known = catalogue()  # It keeps a sentence with one form apart from those with two.
    translated = known.gettext(singular) if singular == plural else known.ngettext(singular, plural, count)
    return _filled(translated, singular if count == 1 else plural, fields | {"count": count})


def joined(separator: str, texts: Sequence[str]) -> str:
    return _paired(separator.join(texts), english(separator).join(map(english, texts)))


def later(singular: str, plural: str | None = None) -> tuple[str, str]:
    """Mark a sentence for the catalogue, where it is declared apart from the `trn` that fills it in."""
    return singular, plural or singular


@contextmanager
def in_language(language: str) -> Iterator[None]:
    """Translate this thread's texts into another language for a while."""
    token = _meanwhile.set(language)
    try:
        yield
    finally:
        _meanwhile.reset(token)


@contextmanager
def in_english() -> Iterator[None]:
    """Leave this thread's texts untranslated, as programs read JSON, CSV and code in any country."""
    with in_language(_FOR_PROGRAMS):
        yield
