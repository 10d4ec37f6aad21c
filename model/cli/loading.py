"""These turn the command line's arguments into a document."""

import math
from argparse import Namespace
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import fields, replace
from functools import reduce
from pathlib import Path

from ..analyses.calibration import Unknown
from ..analyses.scoring import HoldOut
from ..base import limits
from ..base.errors import InputError, about_file
from ..base.messages import tr
from ..data import edits
from ..data.column import Column, Kind
from ..data.entry import is_whole_day, typed_value
from ..data.table import Table
from ..design.parsing import match_name, parse_column, parse_term, parse_variable
from ..design.terms import Category, Filter, Variable
from ..editing import document_edits, spec_edits
from ..editing.unknown_entries import parse_readings
from ..files.project.file import ProjectFile, is_project
from ..fitting.guess import guess_spec, is_obvious
from ..fitting.spec import Spec
from ..methods.catalogue import METHODS
from ..reading.notes import Note, note
from ..reading.options import Reading, ReadOptions
from ..reading.reader import read_table
from ..uncertainty.robust import Robust
from ..workspace.document import Document, Project, SideTable, View

_CURES = {
    "decimal": tr("Say which with --decimal point or --decimal comma."),
    "date_order": tr("Say which with --date-order dmy, mdy or ymd."),
    "month_or_number": tr("Say which with --date-order dmy for a month, or --decimal point for a number."),
    "mixed_units": tr(
        "Convert them, or say what to do with --mixed-units commonest or --mixed-units ignore."
    ),
    "times": tr("Say which with --times daily or --times running."),
    "last_row": tr("Say where the table ends with --last-row."),
}
_REMEDIES = {
    "sideways": tr("Turn it with --transpose."),
    "missing_code": tr("If it is one, add --missing={code}."),
}


def read_options(arguments: Namespace) -> ReadOptions:
    given = {f.name: getattr(arguments, f.name) for f in fields(ReadOptions) if f.name in arguments}
    return replace(ReadOptions(**given), missing=tuple(arguments.missing or ()))


def load(arguments: Namespace) -> Project:
    path: Path = arguments.file
    reading = None
    if is_project(path):
        project = ProjectFile(path).open()
        table = reduce(edits.with_gaps_for, arguments.missing or (), project.document.table)
        project = replace(project, document=project.document.with_table(table))
    else:
        reading = read_table(path, read_options(arguments))
        project = Project(replace(Document.of(reading, path, read_options(arguments)), spec=Spec()), View())
    with about_file(path.name), _suggesting_to_turn(project.document):
        document = _with_choices(project.document, arguments)
        columns = document.spec.formula(document.table).columns
    if reading:
        notes = _notes_with_doubts(path, reading, columns)
        document = replace(document, source=replace(document.source, notes=notes))
    if arguments.test:
        document = replace(document, test=side_table(arguments.test, arguments, document))
    return replace(project, document=document)


@contextmanager
def _suggesting_to_turn(document: Document) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        sideways = [str(_with_remedy(given)) for given in document.source.notes if given.key == "sideways"]
        raise InputError(" ".join([str(error), *sideways])) from error


def side_table(path: Path, arguments: Namespace, document: Document, *, every_row: bool = False) -> SideTable:
    """Spellings are overruled as for the main file. Its rows and sheet are its own."""
    given = read_options(arguments)
    options = ReadOptions(
        decimal=given.decimal,
        date_order=given.date_order,
        missing=given.missing,
        mixed_units=given.mixed_units,
        times=given.times,
        every_row=every_row,
    )
    reading = read_table(path, options)
    names = [document.table[i].name for i in document.spec.formula(document.table).columns]
    used = tuple(column.id for name in names if (column := match_name(reading.table, name)))
    return replace(SideTable.of(path, reading), notes=_notes_with_doubts(path, reading, used))


def _notes_with_doubts(path: Path, reading: Reading, used: tuple[int, ...]) -> tuple[Note, ...]:
    """Add what to type to each note that has a remedy. A doubt that touches the model is a refusal."""
    notes = [_with_remedy(given) for given in reading.notes]
    for question, option in ((doubt.question, doubt.option) for doubt in reading.doubts):
        sentences = f"{question} {_CURES.get(question.key, _CURES[option])}"
        if question.column in (None, *used):
            raise InputError(f"{path.name}: {sentences}")
        notes.append(note("text", question.column, text=sentences))
    return tuple(notes)


def _with_remedy(given: Note) -> Note:
    if given.key not in _REMEDIES:
        return given
    return note("text", given.column, text=f"{given} {_REMEDIES[given.key].format(**given.fields)}")


def _with_choices(document: Document, arguments: Namespace) -> Document:
    table, spec = document.table, document.spec
    if arguments.method:
        spec = spec.with_method(METHODS[arguments.method])
    spec = replace(
        spec,
        response=spec.response if arguments.y is None else parse_variable(table, arguments.y),
        terms=tuple(parse_term(table, x) for x in arguments.x or ()) or spec.terms,
        intercept=spec.intercept and not arguments.no_intercept,
        filters=spec.filters + tuple(_filter(table, text) for text in arguments.filter or ()),
        errors=Robust(arguments.robust) if arguments.robust else spec.errors,
        level=arguments.level or spec.level,
    )
    guessed = spec.response is None or not spec.terms
    spec = _completed(table, spec, arguments.weights)
    for text in arguments.category or ():
        column, level = (parse_column(table, text), "") if table.named(text) else _assignment(table, text)
        spec = spec.with_category(column.id, Category(column.id, _level(column, level) if level else None))
    source = replace(document.source, guessed=guessed and not is_obvious(table, spec))
    if arguments.degree:
        raised = spec_edits.with_powers_added if arguments.x else spec_edits.with_degree
        spec = raised(spec, table, arguments.degree)
    unknowns = [
        Unknown(tr("Unknown {number}", number=number), parse_readings(text))
        for number, text in enumerate(arguments.unknown or (), 1)
    ]
    document = replace(
        document,
        spec=spec,
        source=source,
        folds=arguments.folds or document.folds,
        unknowns=tuple(unknowns) or document.unknowns,
    )
    seed = document.hold_out.seed if arguments.seed is None else arguments.seed
    limits.SEED.check(seed)
    if share := arguments.hold_out or arguments.hold_out_last:
        return document_edits.hold_out(document, HoldOut(share, not arguments.hold_out, seed))
    return replace(document, hold_out=replace(document.hold_out, seed=seed))


def _completed(table: Table, given: Spec, weights: str | None) -> Spec:
    """A column of weights or standard deviations is not guessed as x or y, though 1/x may weigh x."""
    spec = guess_spec(table, given)
    if weights and spec.response and spec.terms:
        variable = _weights(table, spec, weights)
        is_x_or_y = variable.column in spec.predictor_columns or table[variable.column].name.lower() == "y"
        spec = replace(spec if is_x_or_y and variable.power != 1 else given, weights=variable)
        spec = guess_spec(table, spec)
    if spec.response is None or not spec.terms:
        raise InputError(
            tr("A fit needs two columns of numbers; check the file, or name them with --y and --x.")
        )
    return spec


def _weights(table: Table, spec: Spec, text: str) -> Variable:
    """1/x means the first predictor, whatever it is called."""
    if (power := {"1/x": -1, "1/x^2": -2, "1/x²": -2}.get(text)) and not table.named(text):
        return Variable((match_name(table, "x") or table[spec.predictor_columns[0]]).id, power)
    return parse_variable(table, text)


def _assignment(table: Table, text: str) -> tuple[Column, str]:
    name, _, value = text.partition("=")
    return parse_column(table, name.strip()), value.strip()


def _level(column: Column, name: str) -> float:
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
        raise InputError(
            tr("“{column}” has no level “{name}”; check its spelling.", column=column.name, name=name)
        )
    return float(code)


def _filter(table: Table, text: str) -> Filter:
    column, wanted = _assignment(table, text)
    if not wanted:
        raise InputError(tr("Write the filter as {name}=A,B or {name}=LOW..HIGH.", name=column.name))
    if ".." in wanted and column.kind is not Kind.TEXT:
        return Filter.between(column, *wanted.split("..", 1))
    names = [name.strip() for name in wanted.split(",") if name.strip()]
    whole_days = all(is_whole_day(column, name) for name in names)
    return Filter(column.id, tuple(_level(column, name) for name in names), whole_days=whole_days)
