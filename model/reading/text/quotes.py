"""Quotes as people leave them are made into quotes as polars expects them."""

import re
from collections.abc import Iterable, Iterator

import numpy as np

from ...base.errors import InputError
from ...base.messages import tr

_QUOTE = ord('"')
_LONGEST_CELL = 1_000_000


def whole_records(pieces: Iterable[bytes], delimiter: str) -> Iterator[bytes]:
    """Return the pieces again, with no quoted cell cut in two and no stray quote left."""
    carry = b""
    for piece in pieces:
        piece, carry = carry + piece, b""
        if b'"' not in piece:
            yield piece
        elif (end := _end_of_regular_part(piece, delimiter)) is None or len(piece) - end > _LONGEST_CELL:
            yield mended(piece, delimiter)
        else:
            carry = piece[end:]
            if end:
                yield piece[:end]
    if carry and b"\n" not in carry:
        raise InputError(tr("The file ends inside a quoted cell; it seems to be cut short."))
    if carry:
        yield mended(carry, delimiter)


def _end_of_regular_part(piece: bytes, delimiter: str) -> int | None:
    """Return where the last complete record ends, if every quote opens, closes or escapes."""
    padded = np.frombuffer(b"\n" + piece + b"\n", np.uint8)
    quotes = np.flatnonzero(padded == _QUOTE)
    neighbours = np.concatenate([padded[quotes[::2] - 1], padded[quotes[1::2] + 1]])
    if not np.isin(neighbours, (ord(delimiter), ord("\n"), _QUOTE)).all():
        return None
    end, count = len(piece), len(quotes)
    while count % 2:
        end = piece.rfind(b"\n", 0, quotes[count - 1] - 1) + 1
        count = int(quotes.searchsorted(end + 1))
    return end


def mended(piece: bytes, delimiter: str) -> bytes:
    """Drop the spaces around quoted cells, and take every other quote as part of the text."""
    if b'"' not in piece:
        return piece
    mark = re.escape(delimiter.encode())
    cell = rb'(?<![^%s\n])(?: *("(?:[^"]|""){0,%d}+") *(?![^%s\n])|([^%s\n"]*+"[^%s\n]*))' % (
        mark,
        10_000,
        mark,
        mark,
        mark,
    )
    return re.sub(cell, lambda m: m[1] or b'"' + m[2].replace(b'"', b'""') + b'"', piece)
