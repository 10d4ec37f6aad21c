"""A text file is read as pieces of UTF-8 with LF line ends, so only one is in memory at a time."""

import codecs
from collections.abc import Iterator
from typing import BinaryIO

from ...base.errors import InputError
from ...base.messages import tr
from ..options import LEGACY_ENCODINGS

PIECE_BYTES = 4_000_000
_UNICODE = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be")
_SAMPLE_BYTES = 200_000
_DOS_END = b"\x1a"


def find_encoding(file: BinaryIO) -> str:
    if not (sample := _telling_part(file)):
        return "utf-8"
    import chardet

    found = chardet.detect(sample, include_encodings=(*_UNICODE, *LEGACY_ENCODINGS), compat_names=False)
    if found["encoding"] is None:
        raise InputError(tr("This is not a text file, a workbook or another format that Slopewise reads."))
    return found["encoding"]


def _telling_part(file: BinaryIO) -> bytes:
    """Return the lines that go beyond ASCII, wherever they are. Rows of digits would only drown them."""
    file.seek(0)
    start = file.read(4096)
    if b"\0" in start:
        return start  # Not a file of single-byte line ends.
    file.seek(0)
    lines: list[bytes] = []
    while sum(map(len, lines)) < _SAMPLE_BYTES and (chunk := file.read(1 << 18)):
        if not chunk.isascii():
            lines += [
                line for line in (chunk + file.readline()).splitlines(keepends=True) if not line.isascii()
            ]
    return b"".join(lines)


def pieces(file: BinaryIO, encoding: str, size: int | None = None) -> Iterator[bytes]:
    """Each piece ends at a line end, except that the file's last line may lack one."""
    try:
        decoder = codecs.getincrementaldecoder(encoding)()
        b"a".decode(encoding, "ignore")
    except LookupError:
        raise InputError(
            tr("“{encoding}” is not a known encoding; try utf-8 or cp1252.", encoding=encoding)
        ) from None
    is_utf8 = codecs.lookup(encoding).name == "utf-8"
    file.seek(0)
    carry, at_start = b"", True
    while True:
        raw = _whole_lines(file, size or PIECE_BYTES)
        chunk = raw
        if not (is_utf8 and raw.isascii() and not decoder.getstate()[0]):
            try:
                chunk = decoder.decode(raw, final=not raw).encode()
            except UnicodeError as error:
                place = file.tell() - len(raw) + getattr(error, "start", 0)
                sentence = tr(
                    "Byte {place:,} is not valid {name}; the file is cut short or in another encoding."
                )
                raise InputError(sentence.format(place=place, name=encoding)) from None
        if at_start:
            chunk, at_start = chunk.removeprefix(codecs.BOM_UTF8), False
        if not raw:
            break
        # A CR at the very end may be half of a CRLF, so it waits for the next chunk.
        cut = chunk.rfind(b"\n") + 1 or chunk.rfind(b"\r", 0, -1) + 1
        if cut:
            yield _tidied(carry + chunk[:cut])
        carry = chunk[cut:] if cut else carry + chunk
    if carry := _tidied(carry):
        yield carry


def _whole_lines(file: BinaryIO, size: int) -> bytes:
    """Read on to a line's end if one is near. Finding it first saves copying the piece."""
    start = file.tell()
    file.seek(start + size)
    size += len(file.readline(size))
    file.seek(start)
    return file.read(size)


def _tidied(piece: bytes) -> bytes:
    if b"\r" in piece:
        piece = piece.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    piece = piece.removesuffix(_DOS_END)
    return piece.replace(b"\0", b"") if b"\0" in piece else piece
