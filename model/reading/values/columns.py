"""Raw columns become typed ones, on the evidence of every cell in every column."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from ...base.arrays import Floats, Mask
from ...base.formatting import SECONDS_PER_DAY, date_text, exact
from ...base.progress import checkpoint
from ...data.column import NO_CODES, NO_TEXT, NO_VALUES, Column, Kind, Notation
from ...data.labels import MISSING_LEVELS, Labels
from ..notes import Note, note, start_of
from ..options import Doubt, ReadOptions
from .dates import Dates, compact_days, dotted_months, serial_days
from .kinds import kind_of, truth_spellings
from .numbers import IDENTIFIER, Numerals
from .raw import RawColumn
from .spellings import MISSING, TRUTH, Cell
from .times import Times
from .units import clashing_units

_DAY_NAME = re.compile(
    r"(?i)(?<![a-z])(?:date|datum|fecha|day|tag|dag|jour)(?![a-z])|(?-i:Date)|日付|日期|날짜"
)
_DATE_NAME = re.compile(
    rf"{_DAY_NAME.pattern}|dat[aeou]|time|zeit|month|monat|mois|mes\b|period|yyyy|ym|[年月日]"
)
_MINUTES_NAME = re.compile(r"(?i)(?<![:a-z])(?:m|mm|mins?|minutes?) ?: ?(?:s|ss|secs?|seconds?)(?![a-z])")
_ID_NAME = re.compile(r"(?i)(?<![a-z])(?:id|code|zip|no|nr|number)(?![a-z])")
_MONTH_AND_YEAR = re.compile(r"(?:1[0-2]|[1-9])\.(?:2|(?:19|20)[0-9]{0,2})").fullmatch
_FEWEST_UNNAMED_DATES = 3
_MOST_TRUTH_LABELS = 20


@dataclass
class Typed:
    columns: list[Column] = field(default_factory=list)
    notes: list[Note] = field(default_factory=list)
    doubts: list[Doubt] = field(default_factory=list)
    decimal: str | None = None
    date_order: str | None = None


def type_columns(
    raws: list[RawColumn],
    names: Sequence[str],
    options: ReadOptions,
    first_id: int = 0,
    expected: Sequence[Kind | None] = (),
) -> Typed:
    """`raws` is emptied on the way, so that the data is never in memory twice."""
    kinds = [
        kind_of(raw, options.missing, e) for raw, e in zip(raws, expected or [None] * len(raws), strict=True)
    ]
    for raw, kind in zip(raws, kinds, strict=True):
        if kind in (Cell.DATE, Cell.TIME):
            raw.spell_numbers()
    spelled = [
        (i, raw, kind) for i, (raw, kind) in enumerate(zip(raws, kinds, strict=True)) if len(raw.texts)
    ]
    numerals = {
        i: Numerals(raw.texts, raw.values)
        for i, raw, kind in spelled
        if kind is Cell.NUMBER and not _has_only_gaps(raw)
    }
    dates = {i: Dates(raw.texts) for i, raw, kind in spelled if kind is Cell.DATE}
    marks = {raw.mark for raw in raws if raw.mark} | {mark for n in numerals.values() for mark in n.votes}
    orders = {column.possible[0] for column in dates.values() if len(column.possible) == 1}
    typed = Typed(decimal=options.decimal or _only(marks), date_order=options.date_order or _only(orders))
    del spelled
    for i, (name, kind) in enumerate(zip(names, kinds, strict=True)):
        checkpoint()
        typist = _Typist(first_id + i, name, raws.pop(0), options, typed)
        if kind is Cell.TEXT:
            column = typist.texts() if expected and expected[i] is Kind.TEXT else typist.words()
        elif kind is Cell.NUMBER:
            column = typist.numbers(
                numerals.pop(i, None), may_be_dates=not expected or expected[i] is not Kind.NUMBER
            )
        else:
            column = typist.dates(dates.pop(i)) if kind is Cell.DATE else typist.times()
        typed.columns.append(column)
    return typed


def _has_only_gaps(raw: RawColumn) -> bool:
    return raw.texts[0] in MISSING_LEVELS and raw.texts.is_in(MISSING_LEVELS).all()


def _only(choices: set[str]) -> str | None:
    return next(iter(choices)) if len(choices) == 1 else None


@dataclass
class _Typist:
    """This makes one column, and adds its notes and doubts to those of the file."""

    id: int
    name: str
    raw: RawColumn
    options: ReadOptions
    file: Typed

    def _tell(self, key: str, **fields: str | int) -> None:
        self.file.notes.append(note(key, self.id, name=self.name, **fields))

    def _doubt(self, option: str, key: str, **fields: str | int) -> None:
        self.file.doubts.append(Doubt(note(key, self.id, name=self.name, **fields), option))

    def texts(self) -> Column:
        raw = self.raw
        labels, found = Labels.of(raw.texts)
        codes = np.full(len(raw.values), NO_TEXT, np.int32)
        codes[raw.places] = found
        raw.values[raw.places] = np.where(raw.texts.is_in(MISSING_LEVELS).to_numpy(), np.nan, found)
        return Column(
            self.id, self.name, Kind.TEXT, NO_VALUES.holding(raw.values), NO_CODES.holding(codes), labels
        )

    def words(self) -> Column:
        column = self.texts()
        if not (spellings := truth_spellings(column.labels.between(0, _MOST_TRUTH_LABELS))):
            return column
        values = self.raw.texts.str.to_lowercase().replace_strict(TRUTH, default=None).to_numpy()
        return replace(self._column(values), notation=Notation.BOOLEAN, value_labels=spellings)

    def times(self) -> Column:
        in_minutes = bool(_MINUTES_NAME.search(self.name))
        times = Times(self.raw.texts, in_minutes=in_minutes)
        if times.is_log is None and not self.options.times:
            self._doubt("times", "midnight" if times.period == SECONDS_PER_DAY else "clock_wraps")
        running = self.options.times == "running" or (not self.options.times and bool(times.is_log))
        if running:
            self._tell("running_times" if times.period == SECONDS_PER_DAY else "wrapping_times")
        else:
            self._tell("minutes" if times.starts_with_minutes else "times")
        return replace(self._column(times.running if running else times.daily), notation=Notation.DURATION)

    def dates(self, dates: Dates) -> Column:
        order = self.options.date_order or self._date_order(dates)
        if years := dates.short_years.get(order):
            self._tell("short_years", first=years[0], last=years[1])
        return replace(self._column(dates.values(order), kind=Kind.DATE), zone=dates.zone)

    def _date_order(self, dates: Dates) -> str:
        if dates.possible and (dates.dotted or not dates.ambiguous.any()):
            return dates.possible[0]
        if self.file.date_order and self.file.date_order in dates.possible:
            return self.file.date_order
        if dates.possible:
            key = "day_or_month" if "mdy" in dates.possible else "day_or_year"
            self._doubt("date_order", key, text=self.raw.texts[int(dates.ambiguous.argmax())])
        else:
            self._doubt("date_order", "mixed_dates")
        return "dmy"

    def numbers(self, numerals: Numerals | None, *, may_be_dates: bool) -> Column:
        if numerals is None:
            column = self._column(np.full(len(self.raw.texts), np.nan))
        else:
            values, dressed = self._in_one_unit(numerals), numerals.dressed
            if (marked := dressed.is_marked & ~np.isnan(values)).any():
                self._tell(
                    "marked", count=int(marked.sum()), text=start_of(self.raw.texts[int(marked.argmax())])
                )
            column = self._column(
                values, dressed.is_spelled | self.raw.texts.str.contains(IDENTIFIER).to_numpy()
            )
        return self._as_dates(column) if may_be_dates else column

    def _decimal_mark(self, numerals: Numerals) -> str:
        delimiter, usual = self.options.delimiter, self.file.decimal
        if numerals.votes:
            return numerals.votes.most_common(1)[0][0]
        if not numerals.ambiguous.any():
            return usual or "."
        # Where a point is proved only by, say, section numbers, it may still group thousands here.
        if usual and not (usual == "." and delimiter == ";" and numerals.looks_grouped):
            return usual
        if mark := numerals.customary_mark(delimiter):
            return mark
        text = numerals.dressed.bare.filter(numerals.ambiguous)[0]
        self._doubt(
            "decimal", "decimal", text=text, whole=re.sub("[.,]", "", text), fraction=text.replace(",", ".")
        )
        return "."

    def _in_one_unit(self, numerals: Numerals) -> Floats:
        given, choice, units = self.options.decimal, self.options.mixed_units, numerals.dressed.units
        mark = given or self.raw.mark or self._decimal_mark(numerals)
        values = numerals.values(mark, strict=bool(given))
        if not (units != "").any():
            return values
        # Zero is the same in any unit.
        read, bare = np.abs(values) > 0, np.append(numerals.plain, values[(units == "").to_numpy()])
        counts = Counter(dict(units.filter(read).value_counts(sort=True).iter_rows()))
        counts[""] = int(np.count_nonzero(np.abs(bare) > 0))
        if not (clashing := clashing_units(+counts, not (np.abs(bare) > 1.5).any())):
            if (numerals.dressed.is_spelled & ~numerals.dressed.is_marked).any():
                self._tell("unit", unit=units.filter(units != "")[0])
            return values
        if choice == "ignore":
            return numerals.values(mark, strict=bool(given), in_percent=False)
        if choice is None:
            examples = [self._example_in(unit, numerals, read, bare) for unit in clashing[:2]]
            self._doubt("mixed_units", "mixed_units", first=examples[0], second=examples[1])
        if "" in clashing[1:] and len(numerals.plain):
            self._tell("bare_numbers", count=counts[""], unit=clashing[0])
            self.raw.values[np.abs(self.raw.values) > 0] = np.nan
        return np.where(units.is_in(clashing[1:]).to_numpy() & read, np.nan, values)

    def _example_in(self, unit: str, numerals: Numerals, read: Mask, bare: Floats) -> str:
        if not unit:
            return exact(bare[np.abs(bare) > 0][0])
        return start_of(numerals.texts.filter((numerals.dressed.units == unit).to_numpy() & read)[0])

    def _as_dates(self, column: Column) -> Column:
        """Dates that are written as one number are told by their digits, and by the column's name."""
        numbers, is_named = self.raw.values, bool(_DATE_NAME.search(self.name))
        first = int(np.isnan(numbers).argmin()) if np.isnan(numbers[0]) else 0
        if np.isnan(numbers[first]) or (_ID_NAME.search(self.name) and not is_named):
            return column
        days, notation = None, Notation.COMPACT_DATE
        if numbers[first] > 1e5:
            days = compact_days(numbers)
            days = (
                days
                if days is None or is_named or len(np.unique(days[:1000])) >= _FEWEST_UNNAMED_DATES
                else None
            )
        elif numbers[first] > 3e4 and _DAY_NAME.search(self.name):
            days, notation = serial_days(numbers), Notation.PLAIN
        elif _MONTH_AND_YEAR(exact(numbers[first])):
            days, notation = self._as_months(is_named), Notation.DOTTED_MONTH
        if days is None:
            return column
        self._tell("numbers_as_dates", text=exact(numbers[first]), date=date_text(days[first]))
        return replace(column, kind=Kind.DATE, notation=notation, values=NO_VALUES.holding(days))

    def _as_months(self, is_named: bool) -> Floats | None:
        numbers = self.raw.values
        if (days := dotted_months(numbers)) is None or (
            self.options.decimal == "." and not self.options.date_order
        ):
            return None
        is_padded = bool(self.raw.texts.str.starts_with("0").any())
        if is_named or is_padded or self.options.date_order:
            return days
        if len(np.unique(np.floor(numbers[~np.isnan(numbers)]))) >= _FEWEST_UNNAMED_DATES:
            self._doubt("date_order", "month_or_number", text=f"{numbers[np.isnan(numbers).argmin()]:.4f}")
        return None

    def _column(self, values: Floats, is_spelled: Mask | None = None, kind: Kind = Kind.NUMBER) -> Column:
        """`values` are those of the texts. Cells without one keep their text, as do those `is_spelled`."""
        raw, unread = self.raw, np.isnan(values)
        raw.values[raw.places] = values
        column = Column(self.id, self.name, kind, NO_VALUES.holding(raw.values))
        if not (kept := unread if is_spelled is None else unread | is_spelled).any():
            return column
        strays = raw.texts.filter(unread)
        strays = strays.filter(~strays.str.contains(f"^{MISSING}$") & ~strays.is_in(self.options.missing))
        if len(strays):
            key = "stray_dates" if kind is Kind.DATE else "stray_numbers"
            self._tell(key, count=len(strays), text=start_of(strays[0]))
        labels, found = Labels.of(raw.texts.filter(kept))
        codes = np.full(len(raw.values), NO_TEXT, np.int32)
        codes[raw.places[kept]] = found
        return replace(column, codes=NO_CODES.holding(codes), labels=labels)
