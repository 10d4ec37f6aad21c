"""This tells what kind of values a raw column holds."""

from __future__ import annotations

from collections import Counter

import numpy as np
import polars as pl

from ...data.column import TRUTH_LABELS, Kind
from ...data.labels import MISSING_LEVELS
from .numbers import Numerals
from .raw import RawColumn
from .spellings import MISSING, TRUTH, Cell, classify

_SAMPLE = 400
_CLASS_NAME = "^[0-9]{1,3}[A-F]$"
"""A and B are units too, but 1A beside 2B is a class or a flat."""


def kind_of(raw: RawColumn, gap_codes: tuple[str, ...], expected: Kind | None) -> Cell:
    """A few stray words do not make text of a column, and gaps count for nothing.

    Where numbers or dates are `expected`, as in a paste over them, one is enough.
    """
    if expected is Kind.TEXT:
        return Cell.TEXT
    texts = raw.texts.filter(~raw.texts.is_in(gap_codes)) if gap_codes else raw.texts
    if not expected and are_labels(texts, "^[0-9]{16,}$"):
        return Cell.TEXT
    if len(texts) > _SAMPLE and classify(texts[0]) is Cell.GAP:
        texts = texts.filter(~texts.str.contains(f"^{MISSING}$"))
    if not len(texts):
        return Cell.NUMBER
    step = len(texts) // _SAMPLE + 1
    sample = texts.gather_every(step)
    cells = {text: classify(text) for text in sample.unique()}
    counts = Counter(cells[text] for text in sample)
    words = {text for text, cell in cells.items() if cell is Cell.TEXT}
    if sample.str.contains(_CLASS_NAME).all() and sample.str.tail(1).n_unique() > 1:
        return Cell.TEXT
    if counts[Cell.MEASURE]:  # Only the whole column tells 5 kg from 5 Main or 5 A.
        read = Numerals(sample, raw.values).count
        if (unread := counts[Cell.NUMBER] + counts[Cell.MEASURE] - read) > 0:
            words |= {text for text, cell in cells.items() if cell is Cell.MEASURE}
            counts[Cell.TEXT] += unread
        counts[Cell.NUMBER] = read
    plain = int(np.count_nonzero(~np.isnan(raw.values)))
    counts[Cell.NUMBER] += plain // step
    kind = max((Cell.NUMBER, Cell.DATE, Cell.TIME), key=counts.__getitem__)
    varied = len(cells) - len(words) >= 3 or raw.mark is not None
    if counts[kind] > counts[Cell.TEXT] or (counts[kind] and (expected or (len(words) == 1 and varied))):
        return kind
    only_gaps = not words and all(text.lower() not in ("none", "unknown") for text in cells)
    return Cell.NUMBER if only_gaps or plain else Cell.TEXT


def are_labels(texts: pl.Series, pattern: str) -> bool:
    """Tell whether texts that are all such numerals repeat, as labels do, and as numbers would be merged."""
    if not texts.head(_SAMPLE).str.contains(pattern).any():
        return False
    distinct = (texts := texts.drop_nulls().filter(~texts.drop_nulls().is_in(MISSING_LEVELS))).unique()
    if 2 * len(distinct) > len(texts) or not distinct.str.contains(pattern).all():
        return False
    return distinct.cast(pl.Float64).n_unique() < len(distinct)


def truth_spellings(labels: list[str]) -> dict[float, str] | None:
    """Return how false and true are spelled, if the labels of a text column hold nothing else."""
    words = [label for label in labels if classify(label) not in (Cell.GAP, Cell.EMPTY)]
    if not words or any(word.lower() not in TRUTH for word in words):
        return None
    return TRUTH_LABELS | {TRUTH[word.lower()]: word for word in words}
