"""Titles may have x^{2} and C_{max}. Only typed titles are read so, and names from data stay as they are."""

import re
from collections.abc import Callable

_UP, _DOWN, _LEVEL = "\ufdd0", "\ufdd1", "\ufdd2"
"""Unicode keeps these for a program's own use."""
_SHIFTS = {_UP: 1, _DOWN: -1, _LEVEL: 0}


def marked_up(typed: str) -> str:
    return re.sub(
        r"([_^])\{([^{}]*)\}", lambda found: (_UP if found[1] == "^" else _DOWN) + found[2] + _LEVEL, typed
    )


def runs(text: str) -> list[tuple[str, int]]:
    """Split a text into pieces, each with 1 if it is raised, -1 if it is lowered, and else 0."""
    first, *others = re.split(f"([{''.join(_SHIFTS)}])", text)
    pieces = [(first, 0), *((piece, _SHIFTS[m]) for m, piece in zip(others[::2], others[1::2], strict=True))]
    return [piece for piece in pieces if piece[0]]


def plain(text: str) -> str:
    return "".join(piece for piece, _ in runs(text))


def shortened(text: str, room: float, width_of: Callable[[str], float]) -> str:
    """The middle gives way, as a unit, a power or a level comes last."""

    def keeping(count: int) -> str:
        end = len(text) - count // 3
        shift = next((mark for mark in reversed(text[:end]) if mark in _SHIFTS), "")
        return f"{text[: count - count // 3]}…{shift}{text[end:]}"

    if width_of(text) <= room:
        return text
    low, high = 0, len(text)
    while high - low > 1:
        middle = (low + high) // 2
        low, high = (middle, high) if width_of(keeping(middle)) <= room else (low, middle)
    return keeping(low) if low else ""
