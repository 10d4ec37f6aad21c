"""Long names are cut to fit, but never to the point where two of them look alike."""

import re
from collections import Counter
from collections.abc import Collection

from PySide6.QtCore import Qt
from PySide6.QtGui import QFontMetrics

_WORD = re.compile(r"[^\W_]+")


def told_apart(names: Collection[str], metrics: QFontMetrics, width: int) -> dict[str, str]:
    """Return each name's short form.

    Names that would look alike lose the words that they share, and as a last resort are numbered.
    """

    def cut(text: str, ending: str = "") -> str:
        room = width - metrics.horizontalAdvance(ending)
        return metrics.elidedText(text, Qt.TextElideMode.ElideMiddle, room) + ending

    shorts = {name: cut(name) for name in sorted(names)}
    for start in {name[:3] for name in _alike(shorts)}:
        family = [name for name in shorts if name.startswith(start) and shorts[name] != name]
        shared = set.intersection(*(set(_WORD.findall(name)) for name in family))
        for name in family:
            shorts[name] = cut("…" + " ".join(word for word in _WORD.findall(name) if word not in shared))
    for number, name in enumerate(_alike(shorts), 1):
        shorts[name] = cut(shorts[name], f" #{number}")
    return shorts


def _alike(shorts: dict[str, str]) -> list[str]:
    counts = Counter(shorts.values())
    return [name for name, short in shorts.items() if counts[short] > 1 and short != name]
