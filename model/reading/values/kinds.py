"""Raw columns into typed ones, with the evidence of every cell in every column."""

from __future__ import annotations

import re
from collections import Counter
from dataclasses import dataclass, field

import numpy as np

from ...arrays import Floats, Mask
from ...data.column import NO_CODES, NO_TEXT, NO_VALUES, Column, Kind
from ...data.labels import MISSING_LEVELS, Labels
from ...formatting import counted
from ..options import Doubt, ReadOptions
from .dates import Dates, compact_days, times_in_seconds
from .numbers import IDENTIFIER, Numerals
from .raw import RawColumn
from .spellings import MISSING, VALUES, Cell, classify

_DATE_NAME = re.compile("(?i)dat[aeou]|day|tag|fecha|日")
_SAMPLE = 400
_REPEAT_SAMPLE = 5000


@dataclass
class Typed:
    columns: list[Column] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    doubts: list[Doubt] = field(default_factory=list)
    decimal: str | None = None
    date_order: str | None = None


def type_columns(
    raws: list[RawColumn],
    names: list[str],
    options: ReadOptions,
    first_id: int = 0,
    expected: list[Kind | None] | None = None,
) -> Typed:
    """`raws` is emptied on the way, so that the data is never in memory twice."""
    kinds = [
        Cell.TEXT if e is Kind.TEXT else _kind(raw, e is not None)
        for raw, e in zip(raws, expected or [None] * len(raws), strict=True)
    ]
    texts = [(i, raw.texts, kind) for i, (raw, kind) in enumerate(zip(raws, kinds, strict=True), first_id)]
    numerals = {i: Numerals(cells) for i, cells, kind in texts if kind is Cell.NUMBER and len(cells)}
    dates = {i: Dates(cells) for i, cells, kind in texts if kind is Cell.DATE}
    marks = {raw.mark for raw in raws if raw.mark} | {m for n in numerals.values() for m in n.votes}
    orders = {column.possible[0] for column in dates.values() if len(column.possible) == 1}
    continental = options.delimiter == ";" and any(column.dotted for column in dates.values())
    typed = Typed(decimal=options.decimal or _only(marks), date_order=options.date_order or _only(orders))
    for i, (name, kind) in enumerate(zip(names, kinds, strict=True), first_id):
        raw = raws.pop(0)
        if kind is Cell.TEXT:
            typed.columns.append(text_column(i, name, raw))
            continue
        values: Floats = np.empty(0)
        spelled = np.zeros(len(raw.texts), bool)
        if i in numerals:
            mark = (
                options.decimal
                or raw.mark
                or _mark(typed, i, name, raw, numerals[i], options.delimiter, continental)
            )
            values = numerals.pop(i).values(mark, strict=bool(options.decimal))
            spelled = raw.texts.str.contains(IDENTIFIER).to_numpy()
        elif i in dates:
            values = dates[i].values(options.date_order or _order(typed, i, name, raw, dates[i]))
        elif kind is Cell.TIME:
            values, spelled = times_in_seconds(raw.texts), ~spelled
            typed.notes.append(f"“{name}” holds times (hours first), which count as seconds.")
        column_kind = Kind.DATE if kind is Cell.DATE else Kind.NUMBER
        raw.values[raw.places] = values
        if kind is Cell.NUMBER and _DATE_NAME.search(name) and (days := compact_days(raw.values)) is not None:
            raw.values, column_kind = days, Kind.DATE
        typed.columns.append(_value_column(i, name, column_kind, raw, values, spelled))
        typed.notes += _stray_note(name, column_kind, raw, values)
    return typed


def _only(choices: set[str]) -> str | None:
    return next(iter(choices)) if len(choices) == 1 else None


def _kind(raw: RawColumn, lenient: bool) -> Cell:
    """A few stray words do not make text of a column, and gaps count for nothing."""
    if not len(raw.texts):
        return Cell.NUMBER
    texts = raw.texts
    if len(texts) > _SAMPLE:
        texts = texts.filter(~texts.str.contains(f"^{MISSING}$")) if classify(texts[0]) is Cell.GAP else texts
    step = len(texts) // _SAMPLE + 1
    sample = texts.gather_every(step).to_list()
    counts = Counter(map(classify, sample))
    counts[Cell.NUMBER] += int(np.count_nonzero(~np.isnan(raw.values))) // step
    kind = max(VALUES, key=counts.__getitem__)
    words = {text for text in sample if classify(text) is Cell.TEXT}
    varied = len({*sample} - words) >= 3 or raw.mark is not None
    if counts[kind] > counts[Cell.TEXT] or (counts[kind] and (lenient or (len(words) == 1 and varied))):
        return kind
    only_gaps = not words and all(text.lower() not in ("none", "unknown") for text in sample)
    return Cell.NUMBER if only_gaps or not np.isnan(raw.values).all() else Cell.TEXT


def _mark(
    typed: Typed,
    i: int,
    name: str,
    raw: RawColumn,
    numerals: Numerals,
    delimiter: str | None,
    continental: bool,
) -> str:
    if numerals.votes:
        return numerals.votes.most_common(1)[0][0]
    if not numerals.ambiguous.any():
        return typed.decimal or "."
    grouped = numerals.looks_grouped(not np.isnan(raw.values).all())
    # Where a point is proved only by, say, section numbers, it may still group thousands here.
    if typed.decimal and not (typed.decimal == "." and delimiter == ";" and grouped):
        return typed.decimal
    if mark := numerals.customary_mark(delimiter, grouped=grouped, continental=continental):
        return mark
    text = raw.texts.filter(numerals.ambiguous)[0]
    whole, fraction = text.replace(",", "").replace(".", ""), text.replace(",", ".")
    typed.doubts.append(Doubt(i, f"“{text}” in “{name}” could be {whole} or {fraction}", "decimal"))
    return "."


def _order(typed: Typed, i: int, name: str, raw: RawColumn, dates: Dates) -> str:
    if dates.possible and (dates.dotted or not dates.ambiguous.any()):
        return dates.possible[0]
    if typed.date_order in dates.possible and typed.date_order:
        return typed.date_order
    if dates.possible:
        other = "month" if "mdy" in dates.possible else "year"
        example = raw.texts[int(dates.ambiguous.argmax())]
        question = f"“{example}” in “{name}” could have the day or the {other} first"
    else:
        question = f"“{name}” has some dates with the day first and some with the month first"
    typed.doubts.append(Doubt(i, question, "date_order"))
    return "dmy"


def _stray_note(name: str, kind: Kind, raw: RawColumn, values: Floats) -> list[str]:
    if not np.isnan(values).any():
        return []
    unread = raw.texts.filter(np.isnan(values))
    strays = unread.filter(~unread.str.contains(f"^{MISSING}$"))
    if not len(strays):
        return []
    return [f"“{name}” has {counted(len(strays), 'cell')} without a {kind}, such as “{strays[0][:40]}”."]


def _value_column(i: int, name: str, kind: Kind, raw: RawColumn, values: Floats, spelled: Mask) -> Column:
    labels, codes = Labels(), NO_CODES
    if (kept := spelled | np.isnan(values)).any():
        labels, found = Labels.of(raw.texts.filter(kept))
        all_codes = np.full(len(raw.values), NO_TEXT, np.int32)
        all_codes[raw.places[kept]] = found
        codes = NO_CODES.holding(all_codes)
    return Column(i, name, kind, NO_VALUES.holding(raw.values), codes, labels)


def text_column(i: int, name: str, raw: RawColumn) -> Column:
    labels, found = Labels.of(raw.texts)
    codes = np.full(len(raw.values), NO_TEXT, np.int32)
    codes[raw.places] = found
    raw.values[raw.places] = np.where(raw.texts.is_in(MISSING_LEVELS).to_numpy(), np.nan, found)
    return Column(i, name, Kind.TEXT, NO_VALUES.holding(raw.values), NO_CODES.holding(codes), labels)
