"""These do what calamine leaves undone: they mind far-off cells, and the merged ones of ods."""

import io
import posixpath
import re
import zipfile
from collections.abc import Iterator
from xml.etree import ElementTree

import numpy as np
import polars as pl

from ...base import limits
from ...base.arrays import Array
from ...base.errors import InputError
from ...base.messages import tr

_FILLED_CELL = r"""<(?:\w+:)?c\s(?:[^>]*\s)?r=["']([A-Z]+[0-9]+)["'](?:[^>]*[^/>])?>"""
_ALWAYS_READ = 2_000_000
_MOST_BLANK_CELLS = 50_000_000
_FAR_ROWS, _FAR_COLUMNS = 10_000, 100
_FAR_BELOW = re.compile(
    rb'(?s)<table:table-row [^>]*rows-repeated="[0-9]{5,}"[^>]*>'
    rb"(?:<table:table-cell[^>]*/>)*</table:table-row>.*?(?=</table:table>)"
)
_MOST_STRAYS = 10
_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
Place = tuple[int, int]


class Parts:
    def __init__(self, content: bytes) -> None:
        self._archive = zipfile.ZipFile(io.BytesIO(content)) if content.startswith(b"PK") else None
        members = self._archive.infolist() if self._archive else []
        limits.UNPACKED_BYTES.check(sum(member.file_size for member in members))
        names = {member.filename.lower(): member.filename for member in members}
        self._names, self.is_ods = names, "content.xml" in names
        if self._archive and not self.is_ods and "xl/workbook.xml" not in names:
            raise InputError(
                tr("This zip archive is no xlsx or ods workbook; unpack it, or save it as xlsx.")
            )

    def _read(self, name: str) -> bytes:
        assert self._archive is not None
        return self._archive.read(self._names[name.lower()])

    def _part_of(self, sheet: str) -> str:
        book, links = (
            ElementTree.fromstring(self._read(n)) for n in ("xl/workbook.xml", "xl/_rels/workbook.xml.rels")
        )
        ids = {
            e.get("name"): value
            for e in book.iterfind(".//{*}sheet")
            for k, value in e.items()
            if k.endswith("}id")
        }
        targets = {link.get("Id"): link.get("Target", "") for link in links}
        return posixpath.normpath(posixpath.join("/xl", targets[ids[sheet]])).lstrip("/")

    def without_far_cells(self, sheet: str) -> tuple[list[str], bytes]:
        """Return a sheet's far-off cells and, if there are any, the workbook without them.

        calamine allocates a sheet's whole bounding box, and aborts the process if it cannot.
        """
        if self._archive is None or self.is_ods:
            return [], b""
        xml = self._read(part := self._part_of(sheet))
        tags = pl.Series([xml.decode(errors="replace")]).str.extract_all(_FILLED_CELL).explode().drop_nulls()
        cells = tags.str.extract("""\\sr=["']([A-Z]+[0-9]+)""")
        rows = cells.str.strip_chars_start("ABCDEFGHIJKLMNOPQRSTUVWXYZ").cast(pl.Float64).to_numpy()
        letters = cells.str.strip_chars_end("0123456789")
        if not len(cells) or rows.max() * max(map(_column_number, letters.unique())) <= max(
            _ALWAYS_READ, 4 * len(cells)
        ):
            return [], b""
        columns = letters.replace_strict({name: _column_number(name) for name in letters.unique()}).to_numpy()
        far = _is_far(rows, _FAR_ROWS) | _is_far(columns, _FAR_COLUMNS)
        if far.all() or rows[~far].max() * columns[~far].max() > len(cells) + _MOST_BLANK_CELLS:
            raise InputError(
                tr(
                    "The cells of “{sheet}” are spread too widely, as far as {cell}; delete the stray ones.",
                    sheet=sheet,
                    cell=cells[-1],
                )
            )
        if not far.any():
            return [], b""
        unwanted = {*cells.filter(far)}
        xml = re.sub(
            f"{_FILLED_CELL}.*?</(?:\\w+:)?c>".encode(),
            lambda m: b"" if m[1].decode() in unwanted else m[0],
            xml,
            flags=re.S,
        )
        return cells.filter(far).to_list(), self._with(part, xml)

    def ods_without_far_rows(self) -> tuple[int, bytes]:
        """Count the few cells far below an ods file's tables, and return it without them, if any."""
        xml, count = self._read("content.xml") if self.is_ods else b"", 0
        for far in reversed([*_FAR_BELOW.finditer(xml)]):
            if 0 < (cells := far[0].count(b"office:value-type")) <= _MOST_STRAYS:
                xml, count = xml[: far.start()] + xml[far.end() :], count + cells
        return count, self._with("content.xml", xml) if count else b""

    def _with(self, part: str, xml: bytes) -> bytes:
        mended = io.BytesIO()
        with zipfile.ZipFile(mended, "w") as archive:
            for name in self._names.values():
                archive.writestr(name, xml if name.lower() == part.lower() else self._read(name))
        return mended.getvalue()

    def merged_in_ods(self, sheet: str) -> Iterator[tuple[Place, Place]]:
        if not re.search(rb'rows-spanned="(?!1")', xml := self._read("content.xml")):
            return
        table = next(
            t for t in ElementTree.fromstring(xml).iter(f"{_TABLE}table") if t.get(f"{_TABLE}name") == sheet
        )
        top = 0
        for row in table.iter(f"{_TABLE}table-row"):
            left = 0
            for cell in row:
                if (span := int(cell.get(f"{_TABLE}number-rows-spanned", 1))) > 1:
                    yield (top, left), (top + span - 1, left)
                left += int(cell.get(f"{_TABLE}number-columns-repeated", 1))
            top += int(row.get(f"{_TABLE}number-rows-repeated", 1))


def _column_number(letters: str) -> float:
    return float(
        sum((ord(letter) - ord("A") + 1) * 26**power for power, letter in enumerate(letters[:9][::-1]))
    )


def _is_far(places: Array, distance: int) -> Array:
    """Find the few cells past the first long stretch without any."""
    distinct = np.unique(places)
    beyond = (places > end for end in distinct[:-1][np.diff(distinct) > distance])
    return next(
        (far for far in beyond if np.count_nonzero(far) < len(places) / 2), np.zeros(len(places), bool)
    )
