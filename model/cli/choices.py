"""These apply the command line's choice of model to a document."""

from argparse import Namespace
from dataclasses import replace

from ..analyses.calibration import Unknown
from ..analyses.scoring import HoldOut
from ..base import limits
from ..base.errors import InputError
from ..base.messages import tr
from ..data.names import match_name
from ..data.table import Table
from ..design.parsing import parse_column, parse_term, parse_variable
from ..design.terms import Category, Variable
from ..editing import document_edits, spec_edits
from ..editing.unknown_entries import parse_readings
from ..fitting.guess import guess_spec, is_obvious
from ..fitting.spec import Spec
from ..methods.catalogue import METHODS
from ..uncertainty.robust import Robust
from ..workspace.document import Document
from .preparing import assignment, level_value


def with_choices(document: Document, arguments: Namespace) -> Document:
    table, spec = document.table, document.spec
    if arguments.method:
        spec = spec.with_method(METHODS[arguments.method])
    spec = replace(
        spec,
        response=spec.response if arguments.y is None else parse_variable(table, arguments.y),
        terms=tuple(parse_term(table, x) for x in arguments.x or ()) or spec.terms,
        intercept=spec.intercept and not arguments.no_intercept,
        per=arguments.per or spec.per,
        errors=Robust(arguments.robust) if arguments.robust else spec.errors,
        level=arguments.level or spec.level,
    )
    guessed = spec.response is None or not spec.terms
    spec = _completed(table, spec, arguments.weights)
    for text in arguments.category or ():
        column, level = (parse_column(table, text), "") if table.named(text) else assignment(table, text)
        spec = spec.with_category(
            column.id, Category(column.id, level_value(column, level) if level else None)
        )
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
