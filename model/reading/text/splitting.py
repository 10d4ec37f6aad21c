"""These split records into fields with polars, and choose the delimiter that makes the most sense."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import polars as pl

from ...base import limits
from ...base.errors import InputError
from ...base.messages import tr
from ..options import DELIMITERS, SPACES, ReadOptions
from ..structure.grid import Grid
from ..structure.layout import Layout, find_layout
from ..values.spellings import VALUES, Cell
from .quotes import mended, whole_records
from .spaces import Spacing

_GLUED = re.compile(r"[;|\t]\s*[-+.]?[0-9]|[0-9]\s*[;|\t]|^[-+0-9.,eE]+(\s+[-+0-9.,eE]+)+$")
"""This matches a cell that still holds a number beside another delimiter."""
_ANNOUNCED = re.compile(rb'"?sep=(.)"?[,; ]*\n')
_JUDGED_ROWS = 60


@dataclass(frozen=True)
class Dialect:
    delimiter: str
    spacing: Spacing | None = None

    @property
    def separator(self) -> str:
        return "\t" if self.spacing else self.delimiter

    def records(self, pieces: Iterable[bytes]) -> Iterator[bytes]:
        return whole_records(map(self.spacing.tabbed, pieces) if self.spacing else pieces, self.separator)

    def _lengths(self, piece: bytes) -> list[int]:
        unquoted = re.sub(rb'"[^"]*"', b"", piece)
        return [line.count(self.separator.encode()) + 1 for line in unquoted.split(b"\n")]

    def reaches(self, piece: bytes) -> list[int]:
        """Count the fields on each line up to the last that is not empty."""
        mark, unquoted = self.separator.encode(), re.sub(rb'"[^"]*"', b"x", piece)
        return [line.rstrip(mark).count(mark) + 1 for line in unquoted.split(b"\n")]

    def widest(self, piece: bytes, *, with_empty_ends: bool = True) -> int:
        width = max(self._lengths(piece) if with_empty_ends else self.reaches(piece))
        limits.COLUMNS.check(width)
        return width

    def fields(
        self,
        piece: bytes,
        types: Sequence[type[pl.DataType]],
        *,
        decimal_comma: bool = False,
        only: list[int] | None = None,
        truncate: bool = False,
    ) -> pl.DataFrame:
        """Return a row for each record, blank ones too. A number that does not parse is null."""
        # polars would take a piece that begins like a compressed file, as "x^" does, for one.
        guarded = piece.startswith((b"x", b"\x1f", b"("))
        return pl.read_csv(
            b"\n" + piece if guarded else piece,
            skip_lines=int(guarded),
            has_header=False,
            separator=self.separator,
            schema={str(i): dtype for i, dtype in enumerate(types)},
            columns=only,
            decimal_comma=decimal_comma,
            ignore_errors=True,
            missing_columns="insert",
            raise_if_empty=False,
            truncate_ragged_lines=truncate,
            extra_columns="ignore" if truncate else "raise",
        )

    def grid(self, head: bytes) -> Grid:
        head = mended(self.spacing.tabbed(head) if self.spacing else head, self.separator)
        rows = self.fields(head, [pl.String] * self.widest(head, with_empty_ends=False), truncate=True).rows()
        quoted = {
            i for i, line in enumerate(re.sub(rb'"[^"]*"', b'"', head).split(b"\n")) if line[:1] == b'"'
        }
        return Grid([[(cell or "").strip() for cell in row] for row in rows], self._lengths(head), quoted)


def find_dialect(head: bytes, options: ReadOptions) -> Dialect:
    announced = _ANNOUNCED.match(head)
    given = options.delimiter or (announced[1].decode(errors="replace") if announced else None)
    if given is not None and (len(given.encode()) != 1 or given in '"\n\r'):
        raise InputError(tr("“{text}” cannot be a delimiter; give one plain character.", text=given))
    # A semicolon that is not there stands for a single column, whose commas would be decimal marks.
    present = [d for d in DELIMITERS if d.encode() in head or (d == SPACES and b"\t" in head)]
    delimiters = [given] if given else [*dict.fromkeys([*present, ";" if present else ","])]
    dialects = [
        Dialect(d, Spacing.of(head.decode().split("\n")) if d == SPACES else None) for d in delimiters
    ]
    if len(dialects) == 1:
        return dialects[0]
    return max(dialects, key=lambda dialect: _sense(dialect, head))


def _sense(dialect: Dialect, head: bytes) -> float:
    try:
        grid = dialect.grid(head)
    except InputError:
        return 0
    layout = find_layout(grid, ReadOptions())
    rows = [r for r in range(layout.first, len(grid)) if grid.reach(r)][:_JUDGED_ROWS]
    cells = [pair for r in rows for pair in zip(grid.texts[r], grid.kinds(r), strict=True)]
    if not cells or layout.width == 1:
        is_phrase = layout.header is None or " " in grid.texts[layout.header][0]
        wordy = (Cell.TEXT, Cell.MEASURE) if is_phrase else (Cell.TEXT,)
        valued = sum(kind not in wordy for _, kind in cells) > len(cells) / 2
        named = layout.header is not None and not re.search("[,;|\t]|^#", grid.texts[layout.header][0])
        return (3.8 if named else 0.9) if valued else 1.5 * named
    glued = sum(kind is Cell.TEXT and bool(_GLUED.search(text)) for text, kind in cells)
    covered = sum(len(text) + 1 for text, kind in cells if kind in VALUES)
    coverage = covered / sum(len(text) + 1 for text, _ in cells if text)
    # With the wrong delimiter, rows of data pass for further headings.
    lost = (
        0
        if layout.header is None
        else sum(map(bool, map(grid.filled, range(layout.header + 1, layout.first))))
    )
    return (
        _header_fits(grid, layout, rows)
        + 1.5 * (1 - min(glued / len(rows), 1))
        + (coverage - 1.01 if dialect.spacing else coverage)
        + bool(covered) * len(rows) / (len(rows) + lost)
    )


def _header_fits(grid: Grid, layout: Layout, rows: list[int]) -> float:
    """Return 1 if the names reach as far as the values, less if there are none, and 0 if they do not."""
    if layout.header is None:
        return 0.5 * (layout.first == 0)
    if 2 * grid.reach(layout.header) < layout.width:
        return -1
    return float(grid.reach(layout.header) - max(map(grid.reach, rows)) >= -layout.name_offset)
