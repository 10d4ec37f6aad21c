"""This holds the texts of a column, numbered. Equal texts have one number.

They only grow, so every version of the column shares them.
"""

from __future__ import annotations

import unicodedata
from typing import TYPE_CHECKING

import numpy as np

from ..base.arrays import Array

if TYPE_CHECKING:
    import polars as pl

MISSING_LEVELS = (
    "", "NA", "N/A", "n/a", "NaN", "nan", "NULL", "null", "?",
    "#N/A", "#DIV/0!", "#NAME?", "#NULL!", "#NUM!", "#REF!", "#VALUE!", "#SPILL!", "#CALC!",
)  # fmt: skip
"""These are texts that mark a gap in a category. "None" and "-" are not here: they can be real levels."""
_MOST_AS_STRINGS = 5000


class Labels:
    def __init__(self, texts: list[str] | None = None, bulk: pl.Series | None = None) -> None:
        """`bulk` holds the first labels of an ID column, too many to make Python strings of."""
        self._bulk = bulk
        self._first = 0 if bulk is None else len(bulk)
        self._texts = texts or []
        self._codes: dict[str, int] = {}

    @staticmethod
    def of(texts: pl.Series) -> tuple[Labels, Array]:
        """Return the labels of texts without nulls, and the code of each text."""
        import polars as pl

        distinct = _distinct(texts)
        if distinct.str.contains(r"[^\x00-\x7f]").any():
            texts = texts.str.normalize("NFC")  # An accent may be written as a character of its own.
            distinct = _distinct(texts)
        if len(distinct) <= _MOST_AS_STRINGS:
            labels = Labels((distinct := distinct.sort()).to_list())
        elif len(labels := Labels(bulk=distinct)) == len(texts):
            return labels, np.arange(len(texts), dtype=np.int32)
        return labels, texts.cast(pl.Enum(distinct)).to_physical().to_numpy().astype(np.int32)

    def __len__(self) -> int:
        return self._first + len(self._texts)

    def __getitem__(self, code: int) -> str:
        if self._bulk is not None and code < self._first:
            return str(self._bulk[code])
        return self._texts[code - self._first]

    def find(self, text: str) -> int | None:
        text = unicodedata.normalize("NFC", text)
        if not self._codes:
            self._codes = {known: self._first + i for i, known in enumerate(self._texts)}
        return (
            self._codes.get(text) if text in self._codes or self._bulk is None else self._bulk.index_of(text)
        )

    def code_of(self, text: str) -> int:
        """Return the number of `text`, which is added if it is new."""
        if (code := self.find(text)) is None:
            self._texts.append(text := unicodedata.normalize("NFC", text))
            code = self._codes[text] = len(self) - 1
        return code

    def codes_of(self, other: Labels) -> Array:
        """Return the number here of each of the other's labels, adding those that are new."""
        import polars as pl

        known = pl.DataFrame({"text": self.series()}).with_row_index("code").unique("text", keep="last")
        given = pl.DataFrame({"text": other.series()})
        found = given.join(known, on="text", how="left", maintain_order="left")["code"]
        codes, new = found.fill_null(0).to_numpy().astype(np.int32), found.is_null().to_numpy()
        codes[new] = len(self) + np.arange(np.count_nonzero(new))
        self._texts += given["text"].filter(new).to_list()
        self._codes = {}
        return codes

    def between(self, start: int, stop: int) -> list[str]:
        early = [] if self._bulk is None else self._bulk[start:stop].to_list()
        return early + self._texts[max(start - self._first, 0) : max(stop - self._first, 0)]

    def series(self) -> pl.Series:
        import polars as pl

        late = pl.Series(self._texts[:], dtype=pl.String)
        return late if self._bulk is None else pl.concat([self._bulk.alias(""), late])


def _distinct(texts: pl.Series) -> pl.Series:
    """Sorted hashes prove that IDs all differ in a fraction of the time that listing them takes."""
    if len(texts) > _MOST_AS_STRINGS == texts.head(_MOST_AS_STRINGS).n_unique():
        hashes = np.sort(texts.hash().to_numpy())
        if (hashes[1:] != hashes[:-1]).all():
            return texts
    return texts.unique(maintain_order=True)
