"""A legend, or an equation, is a block of text that looks for a corner without data."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF, QSizeF
from PySide6.QtGui import QRegion

from model.charts.crowding import Crowd
from model.charts.shapes import Ink, Key, Label

from .brushwork import Brushwork
from .lettering import Lettering

CORNERS = {"top-left": (0, 0), "top-right": (1, 0), "bottom-right": (1, 1), "bottom-left": (0, 1)}
_INSET = 6


class Block:
    def __init__(self, keys: Sequence[Key], letters: Lettering, room: QSizeF, *, stacked: bool) -> None:
        """The keys stand one above another, or else flow in lines. Those without room become “…”."""
        self._letters, self._line = letters, 1.12 * letters.height
        self._entries: list[tuple[QPointF, Key]] = []
        self.is_whole = True
        left = top = width = 0.0
        for key in keys:
            own = letters.bold if key.heading else letters
            text = own.fitted(key.text, room.width() - self._lead(key))
            length = self._lead(key) + own.width(text)
            if left and (stacked or key.heading or left + length > room.width()):
                left, top = 0, top + self._line
            if top + self._line > room.height():
                self.is_whole = False
                if self._entries:
                    corner, last = self._entries.pop()
                    rest = room.width() - corner.x() - self._lead(last) - letters.bold.width(" …")
                    own = letters.bold if last.heading else letters
                    self._entries.append(
                        (corner, last := replace(last, text=f"{own.fitted(last.text, rest)} …"))
                    )
                    width = max(width, corner.x() + self._lead(last) + own.width(last.text))
                break
            self.is_whole &= text == key.text
            self._entries.append((QPointF(left, top), replace(key, text=text)))
            width, left = max(width, left + length), left + length + 0.8 * letters.height
        self.size = QSizeF(width, self._entries[-1][0].y() + self._line if self._entries else 0)

    def _lead(self, key: Key) -> float:
        has_swatch = key.line is not None or key.shaded is not None
        return self._letters.height * (1.9 if has_swatch else 0 if key.style is None else 1.25)

    def paint(self, brush: Brushwork, corner: QPointF, ink: Ink = Ink.GUIDE) -> None:
        brush.writing.plate(QRectF(corner, self.size).adjusted(-2, 0, 2, 0))
        for offset, key in self._entries:
            left, middle, lead = (spot := corner + offset).x(), spot.y() + self._line / 2, self._lead(key)
            brush.swatch(key, left, middle, lead - 0.35 * self._letters.height)
            brush.writing.write(left + lead, middle, Label(0, 0, key.text, ink, (0, 0.5), bold=key.heading))


class Placed(NamedTuple):
    block: Block
    corner: QPointF
    covered: float = 0
    """This is how much ink it would hide."""

    @property
    def box(self) -> QRectF:
        return QRectF(self.corner, self.block.size)


def blocks_for(keys: Sequence[Key], letters: Lettering, area: QSizeF) -> Iterator[Block]:
    room = area - QSizeF(2 * _INSET, 2 * _INSET)
    yield Block(keys, letters, room, stacked=True)
    yield Block(keys, letters, QSizeF(room.width(), 0.5 * room.height()), stacked=False)


def best_corner(
    blocks: Sequence[Block], area: QSizeF, crowd: Crowd, taken: QRegion, corners: Sequence[str] = (*CORNERS,)
) -> Placed | None:
    """Return the first that hides nothing, or else the one that hides least. Other text is never hidden."""
    found = []
    for block in [block for block in blocks if block.is_whole] or blocks[-1:]:
        spare = area - block.size - QSizeF(2 * _INSET, 2 * _INSET)
        for across, down in (CORNERS[name] for name in corners):
            corner = QPointF(_INSET + across * spare.width(), _INSET + down * spare.height())
            box = QRectF(corner, block.size)
            if not taken.intersects(box.adjusted(-3, -1, 3, 1).toRect()):
                found.append(Placed(block, corner, crowd.within(box.x(), box.y(), box.width(), box.height())))
    return min(found, key=lambda placed: placed.covered, default=None)
