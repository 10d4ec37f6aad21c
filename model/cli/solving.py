"""This takes the arguments of a command or a script to a fit, with its notes and its text."""

from argparse import Namespace
from collections.abc import Iterator
from dataclasses import replace

from ..analyses.calibration import Calibration
from ..analyses.derived import Derived, derived_values
from ..base.errors import InputError, about_file
from ..base.formatting import listed, printable
from ..base.messages import tr
from ..design.naming import term_name
from ..design.new_rows import aligned
from ..editing.new_row_entries import with_next_periods
from ..editing.uncertainty_edits import likely_sds
from ..files.project.file import is_project
from ..files.writing import sheets
from ..reading.reader import read_table
from ..reports import summary
from ..reports.predictions import input_columns
from ..reports.record import all_notes
from ..reports.results import all_sheets
from ..workspace.state import State
from .loading import Read, load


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


def as_text(state: State, *, details: bool) -> str:
    fit = state.required().fit
    heading = printable("\n".join([*fit.equations(), summary.account(fit), ""]))
    return "\n".join([heading, *map(sheets.plain_text, all_sheets(state, details=details))])
