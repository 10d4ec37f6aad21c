"""These run fit and predict. Results go to standard output, and notes to standard error."""

import errno
import io
import os
import sys
from argparse import Namespace
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from typing import BinaryIO

import numpy as np

from ..analyses.calibration import Calibration
from ..analyses.derived import Derived, derived_values
from ..base.errors import InputError, about_file
from ..base.formatting import listed, printable
from ..base.messages import in_english, tr, trn
from ..design.naming import term_name
from ..design.new_rows import aligned
from ..editing.new_row_entries import with_next_periods
from ..editing.uncertainty_edits import likely_sds
from ..files.atomic import writing
from ..files.project.file import is_project
from ..files.writing import sheets
from ..reading.reader import read_table
from ..reports import summary
from ..reports.coefficients import coefficient_export
from ..reports.predictions import Predictor, input_columns
from ..reports.record import all_notes, as_json
from ..reports.results import all_sheets
from ..workspace.state import State
from .loading import Read, load, side_table


def note(text: str) -> None:
    with suppress(OSError):  # There is nowhere left to say that this failed.
        print(printable(text), file=sys.stderr or io.StringIO())


@contextmanager
def _output(path: Path | None) -> Iterator[BinaryIO]:
    if path is not None:
        with writing(path) as file:
            yield file
        return
    try:
        if sys.stdout is None:
            raise OSError(errno.EBADF, os.strerror(errno.EBADF))
        yield sys.stdout.buffer
        sys.stdout.buffer.flush()
    except OSError as error:
        if sys.stdout:  # Or else Python would try the rest again when it exits.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if not isinstance(error, BrokenPipeError):
            raise InputError(
                tr("The results could not be written ({reason}).", reason=error.strerror)
            ) from error


def _spare_inputs(arguments: Namespace) -> None:
    if (output := arguments.output) is None or not output.exists():
        return
    inputs = (arguments.file, arguments.data, arguments.test, getattr(arguments, "new", None))
    if any(path and path.exists() and path.samefile(output) for path in inputs):
        raise InputError(
            tr("--output names {name}, which is being read; choose another name.", name=output.name)
        )
    if is_project(output):
        raise InputError(tr("--output names the project {name}; choose another name.", name=output.name))


def solved(arguments: Namespace, read: Read = read_table) -> State:
    _spare_inputs(arguments)
    project = load(arguments, read)
    state, document = State.solved(project.document, replace(project.view, hide_fit=False)), project.document
    with about_file((arguments.data or arguments.file).name):
        inference = state.required()
        if arguments.unknown:
            Calibration(inference)
        for definition, value in zip(
            document.derived, derived_values(inference.example, document.derived), strict=True
        ):
            if value.problem and definition in map(Derived.of, arguments.derive or ()):
                raise InputError(tr("--derive {name}: {problem}", name=value.name, problem=value.problem))
        if arguments.next and len(inputs := input_columns(inference.fit)) > 1:
            sentence = tr("--next can carry on only one of {names}; give their future values in a table.")
            raise InputError(sentence.format(names=listed([document.table[i].name for i in inputs])))
        if arguments.next:
            document = with_next_periods(
                document, [document.table[i] for i in input_columns(inference.fit)], arguments.next
            )
            state = replace(state, document=document, view=replace(state.view, panel="predict"))
    if document.test:
        with about_file(document.test.name):
            aligned(inference.fit.design, document.test.table, inference.fit.formula.for_new_rows.columns)
    return state


def notes_of(state: State) -> Iterator[str]:
    inference = state.required()
    if state.document.source.guessed:
        fit = inference.fit
        x = term_name(fit.table, fit.formula.terms[0])
        yield tr("Guessed {y} against {x}; choose with --y and --x.", y=fit.response_name, x=x)
    if sds := likely_sds(state.document):
        column, sd = (state.table[i].name for i in next(iter(sds.items())))
        yield tr("“{sd}” looks like the uncertainty of “{name}”; use it with --sd.", sd=sd, name=column)
    yield from all_notes(inference, state.document)


def tell_notes(state: State) -> None:
    for text in notes_of(state):
        note(text)


def as_text(state: State, *, details: bool) -> str:
    fit = state.required().fit
    heading = printable("\n".join([*fit.equations(), summary.account(fit), ""]))
    return "\n".join([heading, *map(sheets.plain_text, all_sheets(state, details=details))])


def fit(arguments: Namespace) -> None:
    state = solved(arguments)
    inference = state.required()
    if arguments.format == "json":
        text = as_json(state, details=arguments.details)
    elif arguments.format == "csv":
        with in_english():
            text = sheets.delimited(coefficient_export(inference, state.document.derived))
    else:
        text = as_text(state, details=arguments.details)
    with _output(arguments.output) as file:
        file.write(text.encode())
    tell_notes(state)


def predict(arguments: Namespace) -> None:
    from ..files.writing.data import RowExport, write_delimited

    state = solved(arguments)
    side = state.document.new_rows
    if arguments.new or side is None:
        side = side_table(arguments.new, arguments, state.document, every_row=True)
    table = side.table
    with about_file((arguments.new or arguments.file).name):
        predictor = Predictor(state.required(), table)
    slots = table.order.slots()
    with _output(arguments.output) as file:
        write_delimited(file, RowExport(table, slots, table.columns, predictor.figures))
    tell_notes(state)
    for sentence in side.sentences:
        note(sentence)
    if arguments.new and len(outside := np.flatnonzero(predictor.at(slots).outside())):
        sentence = trn(
            "{count} new row is outside the data's range: row {row:,}.",
            "{count:,} new rows are outside the data's range, first row {row:,}.",
            len(outside),
            row=outside[0] + 1,
        )
        note(sentence)
