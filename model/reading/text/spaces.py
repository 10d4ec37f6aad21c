"""Tables that are separated or aligned by spaces are rewritten with tabs."""

from __future__ import annotations

import re
import statistics
from bisect import bisect
from dataclasses import dataclass
from itertools import pairwise, zip_longest

import polars as pl

from ..values.spellings import VALUES, classify

_TOKEN = r'"[^"\t]*"|[^ \t]+'
_tokens = re.compile(_TOKEN).findall


@dataclass(frozen=True)
class Spacing:
    width: int
    cuts: tuple[int, ...] = ()
    """Return where the columns part, if they are aligned. Only then can a blank cell be placed."""

    @staticmethod
    def of(lines: list[str]) -> Spacing:
        valued = [sum(classify(token) in VALUES for token in _tokens(line)) for line in lines]
        usual = statistics.mode([count for count in valued if count] or [0])
        rows = [line for line, count in zip(lines, valued, strict=True) if count >= max(usual - 1, 1)]
        rows = rows[len(rows) // 10 :]
        names = [line for line, count in zip(lines, valued, strict=True) if line.strip() and not count]
        apart = {len(_far_apart(line)) for line in rows}
        cuts = () if any("\t" in line for line in rows) else _gaps(rows)
        if len(apart) == 1 < min(apart) and apart <= {len(_far_apart(line)) for line in names}:
            return Spacing(min(apart), cuts if len(cuts) + 1 in apart else ())
        counts = [len(_tokens(line)) for line in rows] or [1]
        cells = [cell for line in rows for cell in _cut(line, cuts)]
        crowded = any(len(t := _tokens(cell)) > 1 and classify(t[-1]) in VALUES for cell in cells)
        if not cuts or crowded:
            return Spacing(statistics.mode(counts))
        return Spacing(len(cuts) + 1, cuts)

    def tabbed(self, piece: bytes) -> bytes:
        lines = pl.Series([piece.decode()]).str.split("\n").explode()
        tokens = lines.str.extract_all(_TOKEN)
        joined, counts = tokens.list.join("\t"), tokens.list.len()
        if len(odd := (((counts != self.width) & (counts > 0)) | lines.str.starts_with("#")).arg_true()):
            joined = joined.scatter(odd, ["\t".join(self._cells(line)) for line in lines.gather(odd)])
        return str(joined.str.join("\n").item()).encode()

    def _cells(self, line: str) -> list[str]:
        """For a line with more or fewer words than the table has columns."""
        if comment := re.match(r"\s*[#%]+\s*", line):
            words = line[comment.end() :].lstrip("#% \t")
            cells = self._cells(words)
            if self.cuts and (len(cells) != self.width or len(line) - len(words) > self.cuts[0]):
                cells = self._by_position(words.rjust(len(line)))
            first, *others = cells or [""]
            return [f"#{first}", *others]
        if len(apart := _far_apart(line)) == self.width:
            return apart
        if len(named := re.findall(r"\S+(?: [(\[][^)\]]*[)\]])?", line)) == self.width:
            return named
        fits = all(" " in line[cut - 1 : cut + 1].ljust(2) for cut in self.cuts)
        if not (self.cuts and fits) or line.startswith('"'):
            return _tokens(line)
        *cells, last = _cut(line, self.cuts)
        return [*cells, *_far_apart(last)]  # A remark may follow the last column.

    def _by_position(self, line: str) -> list[str]:
        """Give each name to the column that its middle stands above."""
        cells: list[list[str]] = [[] for _ in range(self.width)]
        for name in re.finditer(r"\S+(?: \S+)*", line):
            cells[bisect(self.cuts, (name.start() + name.end()) // 2)].append(name[0])
        return [" ".join(names) for names in cells]


def _far_apart(line: str) -> list[str]:
    """Split a line into cells that may hold single spaces."""
    return re.split(r"\s{2,}|\t", line.strip())


def _gaps(lines: list[str]) -> tuple[int, ...]:
    """Return the middle of each run of positions that are blank in every line."""
    outline = "".join(" " if set(place) == {" "} else "x" for place in zip_longest(*lines, fillvalue=" "))
    return tuple((gap.start() + gap.end()) // 2 for gap in re.finditer("(?<=x) +(?=x)", outline))


def _cut(line: str, cuts: tuple[int, ...]) -> list[str]:
    return [line[start:stop].strip() for start, stop in pairwise((0, *cuts, len(line) + sum(cuts)))]
