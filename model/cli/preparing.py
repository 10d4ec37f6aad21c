"""These apply the command line's options on the data, in the order in which they build on one another."""

import csv
import math
import re
from argparse import Namespace
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import reduce

from ..base.errors import InputError
from ..base.formatting import printable
from ..base.messages import tr
from ..data import conditions, edits
from ..data.column import Column, Kind
from ..data.entry import is_whole_day, typed_value
from ..data.formula_inputs import unknown_level
from ..data.names import match_name
from ..data.table import Table
from ..design.parsing import parse_column
from ..editing import calendar_edits, formula_edits
from ..editing.column_types import with_kind
from ..editing.finding import Search, replaced
from ..editing.levels import with_level_names
from ..editing.stacking import stacked
from ..formulas.tokens import FormulaError, split_definition
from ..workspace.document import Document

_CALENDAR_TERM = re.compile(r"(?:^|:)\s*(?P<whole>(?P<part>month|weekday|hour)\((?P<dates>.+?)\))\s*(?=:|$)")
_SHOWN_AROUND_A_FAULT = 40


def prepared(document: Document, arguments: Namespace) -> Document:
    """The model is left as it is, but for what the options name."""
    for text in arguments.type or ():
        document = _with_type(document, text).followed(document)
    for name, old, new in arguments.recode or ():
        document = _recoded(document, parse_column(document.table, name), old, new).followed(document)
    if arguments.stack:
        document = _stacked(document, arguments.stack)
    for text in arguments.column or ():
        document = _with_column(document, text)
    for match in (m for term in arguments.x or () for m in _CALENDAR_TERM.finditer(term)):
        if not match_name(document.table, match["whole"]):
            document = _with_calendar_column(document, match)
    table, spec, found = document.table, document.spec, []
    for text in arguments.where or ():
        with showing_where("--where", text):
            found.append(formula_edits.condition(text, table))
    found += [
        formula_edits.condition(_filter(table, f), table, is_typed=False) for f in arguments.filter or ()
    ]
    return replace(document, spec=replace(spec, conditions=(*spec.conditions, *found)))


def with_gaps(document: Document, codes: list[str]) -> Document:
    return document.with_table(reduce(edits.with_gaps_for, codes, document.table)).followed(document)


def _with_type(document: Document, text: str) -> Document:
    column, kind = assignment(document.table, text)
    if kind.lower() not in map(str, Kind):
        raise InputError(tr("Write --type as {name}=number, {name}=date or {name}=text.", name=column.name))
    return with_kind(document, column.id, Kind(kind.lower()))


def _recoded(document: Document, column: Column, old: str, new: str) -> Document:
    if column.kind is Kind.TEXT:
        level_value(column, old)
        return with_level_names(document, column.id, {old: new})
    search = Search(old, whole_cell=True)
    if not len(slots := search.slots_in(document.table, column)):
        raise InputError(tr("“{name}” does not hold “{text}”.", name=column.name, text=old))
    return document.with_table(replaced(document.table, search, new, [(column.id, slots)]))


def _stacked(document: Document, names: list[str]) -> Document:
    """A model that is not chosen yet is guessed later, when all the columns are there."""
    new = stacked(document, [parse_column(document.table, name).id for name in names])
    return new if document.spec.terms else replace(new, spec=replace(new.spec, terms=()))


def _with_column(document: Document, text: str) -> Document:
    name, formula = split_definition(text)
    if not name:
        raise InputError(tr("Write --column as NAME=FORMULA, such as t=t10/10."))
    known = document.table.named(name)
    with showing_where(f"--column {name}", formula):
        new = formula_edits.with_formula(document, known.id if known else None, name, formula)
    return new if document.spec.terms else replace(new, spec=document.spec)


def _with_calendar_column(document: Document, match: re.Match[str]) -> Document:
    dates = parse_column(document.table, match["dates"])
    if dates.kind is not Kind.DATE:
        raise InputError(tr("“{name}” does not hold dates.", name=dates.name))
    table, column_id = calendar_edits.with_calendar_column(document.table, match["part"], dates.id)
    return document.with_table(table.with_column(replace(table[column_id], name=match["whole"])))


@contextmanager
def showing_where(option: str, formula: str) -> Iterator[None]:
    try:
        yield
    except FormulaError as error:
        if error.start >= len(formula.rstrip()):
            raise InputError(f"{option}: {error}") from error
        rest = printable(formula[error.start :][:_SHOWN_AROUND_A_FAULT])
        sentence = tr("{option}, at “{rest}”: {problem}", option=option, rest=rest, problem=error)
        raise InputError(sentence) from error
    except InputError as error:
        raise InputError(f"{option}: {error}") from error


def assignment(table: Table, text: str) -> tuple[Column, str]:
    name, _, value = text.partition("=")
    return parse_column(table, name.strip()), value.strip()


def level_value(column: Column, name: str) -> float:
    """A number may be given as its cells spell it, as in 10 mg."""
    code = column.labels.find(name)
    if column.kind is not Kind.TEXT:
        spelled = (
            column.values.at(start + int(i))
            for start, part in column.codes.stored()
            for i in (part == code).nonzero()[0]
        )
        value = next(spelled, math.nan) if code is not None else math.nan
        return typed_value(column, name) if math.isnan(value) else value
    if code is None:
        raise unknown_level(column, name)
    return float(code)


def _filter(table: Table, text: str) -> str:
    column, wanted = assignment(table, text)
    names = [name.strip() for name in next(csv.reader([wanted], skipinitialspace=True)) if name.strip()]
    if not names:
        raise InputError(tr("Write the filter as {name}=A,B or {name}=LOW..HIGH.", name=column.name))
    if ".." in wanted and column.kind is not Kind.TEXT:
        return conditions.between_typed(column, *wanted.split("..", 1))
    whole_days = all(is_whole_day(column, name) for name in names)
    return conditions.among(column, [level_value(column, name) for name in names], whole_days=whole_days)
