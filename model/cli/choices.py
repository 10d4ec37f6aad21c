"""These apply the command line's choice of model to a document."""

from argparse import Namespace
from dataclasses import replace

from ..analyses.calibration import LimitSd, Unknown
from ..analyses.derived import Derived
from ..analyses.scoring import HoldOut
from ..base.errors import InputError
from ..base.messages import tr
from ..data.entry import typed_number
from ..data.names import match_name
from ..data.table import Table
from ..design.named_curves import NAMED_CURVES
from ..design.parsing import parse_column, parse_term, parse_variable
from ..design.terms import Category, Variable
from ..editing import document_edits, spec_edits
from ..editing.derived_edits import with_derived
from ..editing.uncertainty_edits import with_sd
from ..editing.unknown_entries import parse_readings
from ..files.project.file import is_project
from ..fitting.guess import guess_spec, is_obvious
from ..fitting.spec import Spec
from ..methods.catalogue import METHODS
from ..workspace.document import Document
from .errors import chosen_errors, names_errors
from .models import with_kept, with_selection
from .preparing import assignment, level_value, showing_where

_OF_Y = {"1/y": -1, "1/y^2": -2, "1/y²": -2}


def with_choices(document: Document, arguments: Namespace) -> Document:
    table, spec = document.table, document.spec
    named = [x for x in arguments.x or () if x != "." or table.named(x)]
    has_dot = len(named) < len(arguments.x or ())
    spec = replace(
        spec,
        response=spec.response if arguments.y is None else parse_variable(table, arguments.y),
        terms=tuple(parse_term(table, x) for x in named) or (() if has_dot else spec.terms),
        intercept=spec.intercept and not arguments.no_intercept,
        per=arguments.per or spec.per,
        scales_errors=spec.scales_errors or arguments.scale_errors,
        level=arguments.level or spec.level,
        folds=arguments.folds or spec.folds,
        errors=chosen_errors(table, arguments) or spec.errors,
        selection=None if arguments.x or arguments.y or arguments.degree else spec.selection,
    )
    if arguments.by is not None:
        by = parse_column(table, arguments.by).id
        spec = replace(spec, by=by) if arguments.x else spec_edits.with_groups(spec, table, by)
    sd, x_sd = (
        None if name is None else parse_column(table, name).id for name in (arguments.sd, arguments.x_sd)
    )
    guessed, sds = (
        spec.response is None or not (spec.terms or has_dot),
        {i for i in (sd, x_sd) if i is not None},
    )
    given, spec = spec, _completed(table, spec, arguments.weights, sds)
    if has_dot:
        spec = spec_edits.with_all_columns(replace(spec, terms=given.terms), table, sds)
    for text in arguments.category or ():
        column, level = (parse_column(table, text), "") if table.named(text) else assignment(table, text)
        spec = spec.with_category(
            column.id, Category(column.id, level_value(column, level) if level else None)
        )
    _check_unit(spec, table, arguments)
    if arguments.degree:
        raised = spec_edits.with_powers_added if arguments.x else spec_edits.with_degree
        spec = raised(spec, table, arguments.degree)
    spec = _with_method(_with_curve(spec, table, arguments), arguments)
    document = _with_sds(replace(document, spec=spec), sd, x_sd, arguments)
    source = replace(document.source, guessed=guessed and not is_obvious(table, spec))
    for text in arguments.derive or ():
        document = with_derived(document, Derived.of(text))
    unknowns = [
        Unknown(tr("Unknown {number}", number=number), parse_readings(text))
        for number, text in enumerate(arguments.unknown or (), 1)
    ]
    document = replace(
        document,
        source=source,
        limit_sd=LimitSd(arguments.limit_sd or document.limit_sd),
        unknowns=tuple(unknowns) or document.unknowns,
    )
    if arguments.seed is not None:
        document = document_edits.with_seed(document, arguments.seed)
    if share := arguments.hold_out or arguments.hold_out_last:
        document = document_edits.hold_out(document, HoldOut(share, not arguments.hold_out))
    return with_selection(with_kept(document, arguments), arguments)


def _check_unit(spec: Spec, table: Table, arguments: Namespace) -> None:
    """Without --per the unit follows the span and the format, and the numbers that were given would too."""
    is_typed = arguments.curve and arguments.curve.strip().lower() not in NAMED_CURVES
    has_numbers = is_typed or arguments.start or arguments.fix or arguments.derive
    is_known = arguments.per or (spec.per and is_project(arguments.file))
    if has_numbers and not is_known and (dates := spec.date_predictors(table)):
        raise InputError(
            tr("Say with --per what unit “{name}” is counted in, such as hour or day.", name=dates[0].name)
        )


def _with_method(spec: Spec, arguments: Namespace) -> Spec:
    method = METHODS[arguments.method] if arguments.method else spec.method
    names = {name for known in METHODS.values() for name in known.settings}
    given = {name: value for name in names if (value := getattr(arguments, name)) is not None}
    if stray := given.keys() - method.settings.keys():
        raise InputError(
            tr("--{name} is not a setting of the method {key}.", name=min(stray), key=method.key)
        )
    chosen = spec.with_method(replace(method, **given))
    return replace(chosen, errors=spec.errors) if names_errors(arguments) else chosen


def _with_curve(spec: Spec, table: Table, arguments: Namespace) -> Spec:
    if arguments.curve is not None:
        if arguments.degree or arguments.no_intercept:
            raise InputError(tr("A curve has no degree and no intercept; hold a parameter with --fix."))
        with showing_where("--curve", arguments.curve):
            given, spec = spec, spec_edits.with_typed_curve(spec, table, arguments.curve)
        if arguments.x and not {*given.terms} <= {*spec.terms}:
            raise InputError(tr("The curve does not use every --x; name those columns in its formula."))
    starts, fixed = (dict(map(_value_of, texts or ())) for texts in (arguments.start, arguments.fix))
    if spec.curve:
        return replace(
            spec,
            curve=spec.curve.with_values(dict(spec.curve.starts) | starts, dict(spec.curve.fixed) | fixed),
        )
    if starts or fixed:
        raise InputError(tr("--start and --fix are for the parameters of a --curve."))
    return spec


def _value_of(text: str) -> tuple[str, float]:
    name, sign, value = text.partition("=")
    if not sign:
        raise InputError(tr("Write “{text}” as NAME=VALUE.", text=text))
    return name.strip(), typed_number(value)


def _with_sds(document: Document, sd: int | None, x_sd: int | None, arguments: Namespace) -> Document:
    spec = document.spec
    assert spec.response
    if sd is not None and arguments.weights:
        raise InputError(tr("The uncertainties set the weights, so leave out one or the other."))
    for column, own in ((spec.response.column, sd), (spec.predictor_columns[0], x_sd)):
        document = document if own is None else with_sd(document, column, own)
    if arguments.scale_errors and document.spec.sd_of(spec.response.column) is None:
        raise InputError(tr("--scale-errors is for the errors that follow from --sd."))
    return document


def _completed(table: Table, given: Spec, weights: str | None, sds: set[int]) -> Spec:
    """A column of weights or standard deviations is not guessed as x or y, though 1/x may weigh x."""
    spec = guess_spec(table, given, sds)
    if weights and spec.response and spec.terms:
        variable = _weights(table, spec, weights)
        is_only_y = not guess_spec(table, given, {variable.column, *sds}).terms
        is_y = is_only_y or weights in _OF_Y or table[variable.column].name.lower() == "y"
        is_x_or_y = is_y or variable.column in spec.predictor_columns
        spec = replace(spec if is_x_or_y and variable.power != 1 else given, weights=variable)
        spec = guess_spec(table, spec, sds)
    if spec.response is None or not spec.terms:
        raise InputError(
            tr("A fit needs two columns of numbers; check the file, or name them with --y and --x.")
        )
    return spec


def _weights(table: Table, spec: Spec, text: str) -> Variable:
    """1/x means the first predictor and 1/y the response, whatever they are called."""
    if text in _OF_Y and spec.response and not table.named(text) and not match_name(table, "y"):
        return Variable(spec.response.column, _OF_Y[text])
    if (power := {"1/x": -1, "1/x^2": -2, "1/x²": -2}.get(text)) and not table.named(text):
        return Variable((match_name(table, "x") or table[spec.predictor_columns[0]]).id, power)
    return parse_variable(table, text)
