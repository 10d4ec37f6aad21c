"""Text for users goes through gettext here, as whole sentences with named fields."""

import gettext
from pathlib import Path

_CATALOGUE = gettext.translation("slopewise", Path(__file__).parents[2] / "resources/locale", fallback=True)


def tr(sentence: str, /, **fields: object) -> str:
    """Translate a sentence and fill in its fields."""
    return _CATALOGUE.gettext(sentence).format(**fields)


def trn(singular: str, plural: str, count: int, /, **fields: object) -> str:
    """Translate the form of a sentence that suits `count`, which is a field too."""
    return _CATALOGUE.ngettext(singular, plural, count).format(**fields | {"count": count})


def later(singular: str, plural: str | None = None) -> tuple[str, str]:
    """Mark a sentence for the catalogue, where it is declared apart from the `trn` that fills it in."""
    return singular, plural or singular
