"""These turn the command line's arguments into a document."""

from argparse import Namespace
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import fields, replace
from pathlib import Path

from ..base.errors import InputError, about_file
from ..base.messages import joined, tr
from ..data import computed
from ..data.names import match_name
from ..editing import other_data
from ..editing.formula_edits import gap_notes
from ..editing.stacking import stacked_like
from ..files.project.file import ProjectFile, is_project
from ..fitting.spec import Spec
from ..reading.notes import Note, note
from ..reading.options import Reading, ReadOptions
from ..reading.reader import read_table
from ..workspace.document import Document, SideTable
from ..workspace.view import Project, View
from .choices import with_choices
from .preparing import prepared, with_gaps

Read = Callable[[Path, ReadOptions], Reading]
"""A script passes its own, for tables that are in memory."""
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
    "replicates": tr("To fit them all, name each with --stack."),
}
_FOR_PEOPLE = (".html", ".md", ".tex", ".png", ".svg", ".pdf")


def read_options(arguments: Namespace) -> ReadOptions:
    given = {f.name: getattr(arguments, f.name) for f in fields(ReadOptions) if f.name in arguments}
    return replace(ReadOptions(**given), missing=tuple(arguments.missing or ()))


def load(arguments: Namespace, read: Read = read_table) -> Project:
    path: Path = arguments.data or arguments.file
    project, reading = _opened(arguments, read)
    with about_file(path.name), _suggesting_to_turn(project.document):
        document = with_choices(prepared(project.document, arguments), arguments)
        document.spec.formula(document.table)
    if reading:
        document = _with_notes(document, path, reading)
    if arguments.test:
        test = side_table(arguments.test, arguments, document, read)
        document = replace(document, test=replace(test, table=stacked_like(document.source, test.table)))
    return replace(project, document=document)


def _opened(arguments: Namespace, read: Read) -> tuple[Project, Reading | None]:
    """Return the project, and what was read if its data comes from a table."""
    path, options = arguments.file, read_options(arguments)
    if not is_project(path):
        if arguments.data:
            raise InputError(
                tr("--data runs a project on another table, and {name} is no project.", name=path.name)
            )
        reading = read(path, options)
        spec = Spec(per="day" if _is_for_programs(arguments) else None)
        return Project(replace(Document.of(reading, path, options), spec=spec), View()), reading
    project = ProjectFile(path).open()
    if not arguments.data:
        return replace(project, document=with_gaps(project.document, arguments.missing or [])), None
    saved = other_data.options_for_other_file(project.document)
    given = {name: value for name, value in vars(options).items() if value != getattr(ReadOptions(), name)}
    options = replace(replace(saved, **given), missing=(*saved.missing, *options.missing))
    reading = read(arguments.data, options)
    document = other_data.with_other_data(project.document, Document.of(reading, arguments.data, options))
    return replace(project, document=document), reading


def _is_for_programs(arguments: Namespace) -> bool:
    """A program must not get another unit because its dates have grown to span two years."""
    if arguments.command == "export":
        return arguments.output.suffix.lower() not in _FOR_PEOPLE
    return getattr(arguments, "format", "csv") != "text"


def _with_notes(document: Document, path: Path, reading: Reading) -> Document:
    names = [*document.source.stacked, *_names_in_use(document, document.model_columns)]
    notes = _notes_with_doubts(path, reading, document.source.notes, names)
    used = computed.with_sources(document.table, document.model_columns)
    for column in (column for column in document.table.computed if column.id in used):
        notes += tuple(gap_notes(document.table, column))
    is_chosen = not document.source.guessed
    notes = tuple(given for given in notes if not (is_chosen and given.key == "replicates"))
    return replace(document, source=replace(document.source, notes=tuple(map(_with_remedy, notes))))


def _names_in_use(document: Document, column_ids: Iterable[int]) -> list[str]:
    return [document.table[i].name for i in computed.with_sources(document.table, column_ids)]


@contextmanager
def _suggesting_to_turn(document: Document) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        sideways = [str(_with_remedy(given)) for given in document.source.notes if given.key == "sideways"]
        raise InputError(" ".join([str(error), *sideways])) from error


def side_table(
    path: Path, arguments: Namespace, document: Document, read: Read = read_table, *, every_row: bool = False
) -> SideTable:
    """Spellings are overruled as for the main file. Its rows and sheet are its own."""
    given = read_options(arguments)
    options = ReadOptions(
        decimal=given.decimal,
        date_order=given.date_order or document.source.date_order,
        missing=given.missing,
        mixed_units=given.mixed_units,
        times=given.times,
        every_row=every_row,
    )
    reading = read(path, options)
    names = _names_in_use(document, document.spec.formula(document.table).for_new_rows.columns)
    side = SideTable.of(path, reading, document.table)
    notes = _notes_with_doubts(path, reading, side.notes, names)
    return replace(side, notes=tuple(map(_with_remedy, notes)))


def _notes_with_doubts(
    path: Path, reading: Reading, known: tuple[Note, ...], names: list[str]
) -> tuple[Note, ...]:
    """Add the doubts, with what to type for each. A doubt about one of the named columns is a refusal."""
    notes, used = [*known], [column.id for name in names if (column := match_name(reading.table, name))]
    for question, option in ((doubt.question, doubt.option) for doubt in reading.doubts):
        sentences = joined(" ", [str(question), _CURES.get(question.key, _CURES[option])])
        if question.column in (None, *used):
            raise InputError(f"{path.name}: {sentences}")
        notes.append(note("text", question.column, text=sentences))
    return tuple(notes)


def _with_remedy(given: Note) -> Note:
    if given.key not in _REMEDIES:
        return given
    return note(
        "text", given.column, text=joined(" ", [str(given), _REMEDIES[given.key].format(**given.fields)])
    )
