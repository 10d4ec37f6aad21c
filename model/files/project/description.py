"""These convert between the program's classes and the format's, so that either can change alone."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any, cast

import msgspec

from ...analyses.calibration import LimitSd, Unknown
from ...analyses.derived import Derived
from ...analyses.scoring import HoldOut
from ...base import limits
from ...base.errors import InputError
from ...data import conditions
from ...data.column import Kind
from ...data.formula_inputs import written
from ...data.table import Table
from ...design.curve import Curve, curve_of
from ...design.named_curves import NAMED_CURVES
from ...design.selection import Selection
from ...design.terms import LOG10, Category, Term, Variable
from ...editing import formula_edits
from ...fitting.spec import Spec
from ...formulas.tree import Node, columns_in
from ...methods.catalogue import METHODS
from ...methods.model import Method
from ...reading.notes import Note
from ...reading.options import ReadOptions
from ...uncertainty.bootstrap import Bootstrap
from ...uncertainty.classical import Classical
from ...uncertainty.cluster import Cluster
from ...uncertainty.kind import Uncertainty
from ...uncertainty.newey_west import NeweyWest
from ...uncertainty.robust import Robust
from ...workspace.document import Document, Kept, Origin, Pinned, SideTable, Source
from ...workspace.sample_list import SAMPLES
from ...workspace.view import Project, View
from . import schema
from .schema import require

_ERRORS: dict[type[Uncertainty], type[schema.Errors]] = {
    Classical: schema.ClassicalErrors,
    Robust: schema.RobustErrors,
    Cluster: schema.ClusterErrors,
    NeweyWest: schema.NeweyWestErrors,
    Bootstrap: schema.BootstrapErrors,
}


def describe(project: Project, store: Callable[[Table], schema.Table]) -> schema.Project:
    """The source's path and pasted text are left out, as a project may be passed on."""
    document, source = project.document, project.document.source
    tables: dict[Table, int] = {}

    def index(table: Table) -> int:
        return tables.setdefault(table, len(tables))

    def side_table(side: SideTable | None) -> schema.SideTable | None:
        return schema.SideTable(side.name, index(side.table), _describe_notes(side.notes)) if side else None

    hold_out, pinned = document.hold_out, document.pinned
    return schema.Project(
        format="slopewise",
        version=schema.VERSION,
        data=index(document.table),
        model=_describe_spec(document.spec, document.table),
        source=schema.Source(
            source.origin.value,
            source.key,
            msgspec.convert(source.options, schema.ReadOptions, from_attributes=True),
            _describe_notes(source.notes),
            source.guessed,
            cast(Any, source.date_order),
            source.stacked,
        ),
        scoring=schema.Scoring(hold_out.share, hold_out.last, side_table(document.test)),
        new_rows=side_table(document.new_rows),
        unknowns=tuple(schema.Unknown(u.name, u.readings, u.dilution, u.weight) for u in document.unknowns),
        pinned=schema.Pinned(index(pinned.table), _describe_spec(pinned.spec, pinned.table))
        if pinned
        else None,
        kept=tuple(schema.Kept(k.name, _describe_spec(k.spec, document.table)) for k in document.kept),
        limit_sd=document.limit_sd.value,
        derived=tuple(schema.Derived(d.name, d.formula) for d in document.derived),
        view=msgspec.convert(project.view, schema.View, from_attributes=True),
        tables=tuple(map(store, tables)),
    )


def _describe_notes(notes: Sequence[Note]) -> tuple[schema.Note, ...]:
    return tuple(schema.Note(note.key, note.fields, note.column) for note in notes)


def _describe_spec(spec: Spec, table: Table) -> schema.Model:
    def variable(given: Variable) -> schema.Variable:
        return schema.Variable(given.column, "log10" if given.power == LOG10 else given.power)

    def terms(given: tuple[Term, ...]) -> schema.Terms:
        return tuple(tuple(map(variable, term)) for term in given)

    curve, chosen = spec.curve, spec.selection
    return schema.Model(
        response=variable(spec.response) if spec.response else None,
        terms=terms(spec.terms),
        intercept=spec.intercept,
        categories=tuple(
            schema.Category(category.column, category.reference) for category in spec.categories
        ),
        weights=variable(spec.weights) if spec.weights else None,
        filters=tuple(schema.Condition(written(condition, table)) for condition in spec.conditions),
        per=cast(Any, spec.per),
        sds=spec.sds,
        scales_errors=spec.scales_errors,
        curve=_describe_curve(curve) if curve else None,
        method=schema.Method(spec.method.key, spec.method.settings),
        errors=msgspec.convert(spec.errors, _ERRORS[type(spec.errors)], from_attributes=True),
        level=spec.level,
        by=spec.by,
        selection=schema.Selection(terms(chosen.candidates), chosen.search, chosen.criterion, chosen.size)
        if chosen
        else None,
        seed=spec.seed,
        folds=spec.folds,
    )


def _describe_curve(curve: Curve) -> schema.Curve:
    return schema.Curve(
        curve.key, curve.written(lambda i: f"[{i + 1}]"), dict(curve.starts), dict(curve.fixed)
    )


def rebuild(described: schema.Project, tables: Sequence[Table]) -> Project:
    """Raise ValueError or LookupError if the parts do not agree."""

    def side_table(side: schema.SideTable | None) -> SideTable | None:
        return SideTable(side.name, tables[side.table], _notes(side.notes)) if side else None

    source, scoring, pinned = described.source, described.scoring, described.pinned
    require(source.origin != "sample" or source.key in SAMPLES)
    document = Document(
        tables[described.data],
        _spec(described.model, tables[described.data]),
        Source(
            Origin(source.origin),
            source.key,
            options=ReadOptions(**msgspec.structs.asdict(source.options)),
            notes=_notes(source.notes),
            guessed=source.guessed,
            date_order=source.date_order,
            stacked=source.stacked,
        ),
        HoldOut(scoring.held_out_share, scoring.held_out_last),
        side_table(scoring.test),
        side_table(described.new_rows),
        tuple(Unknown(u.name, u.readings, u.dilution, u.weight) for u in described.unknowns),
        Pinned.of(tables[pinned.table], _spec(pinned.model, tables[pinned.table])) if pinned else None,
        tuple(Kept.of(kept.name, _spec(kept.model, tables[described.data])) for kept in described.kept),
        tuple(Derived(d.name, d.formula) for d in described.derived),
        LimitSd(described.limit_sd),
    )
    require(len({kept.name for kept in document.kept}) == len(document.kept))
    view = msgspec.convert(described.view, View, from_attributes=True)
    require(view.extent is None or (view.extent[0] < view.extent[1] and view.extent[2] < view.extent[3]))
    return Project(document, view)


def _notes(described: Sequence[schema.Note]) -> tuple[Note, ...]:
    notes = tuple(Note(note.key, note.fields, note.column) for note in described)
    require(all(map(str, notes)))
    return notes


def _method(described: schema.Method) -> Method:
    require((method := METHODS[described.key]).settings.keys() == described.settings.keys())
    require(
        all(value is not None or method.settings[name] is None for name, value in described.settings.items())
    )
    return replace(method, **described.settings)


def _curve(described: schema.Curve) -> Curve:
    try:
        curve = curve_of(
            described.formula, [str(i + 1) for i in range(limits.COEFFICIENTS.most)], described.key
        )
        require(sorted(columns_in(curve.formula)) == [*range(len(curve.inputs))])
        require(not curve.key or NAMED_CURVES[curve.key].curve.parameters == curve.parameters)
        return curve.with_values(described.starts, described.fixed)
    except InputError as error:
        raise ValueError(str(error)) from error


def _spec(model: schema.Model, table: Table) -> Spec:
    def variable(given: schema.Variable) -> Variable:
        return Variable(given.column, LOG10 if given.power == "log10" else given.power)

    def level(column_id: int, value: float) -> float:
        """Format 1 could give one text several codes, which are merged when the table is read."""
        if (column := table[column_id]).kind is not Kind.TEXT:
            return value
        require(0 <= value < len(column.labels))
        return float(column.labels.code_of(column.name_of(value)))

    def condition(given: schema.Condition | schema.LevelFilter | schema.RangeFilter) -> Node:
        if isinstance(given, schema.Condition):
            text = given.formula
        elif isinstance(given, schema.RangeFilter):
            require(table[given.column].kind is not Kind.TEXT)
            text = conditions.between(table[given.column], given.low, given.high, whole_days=given.whole_days)
        else:
            levels = dict.fromkeys(level(given.column, value) for value in given.levels)
            text = conditions.among(table[given.column], levels, whole_days=given.whole_days) or "false"
        try:
            return formula_edits.condition(text, table, is_typed=False)
        except InputError as error:
            raise ValueError(str(error)) from error

    def terms(given: schema.Terms) -> tuple[Term, ...]:
        return tuple(tuple(map(variable, term)) for term in given)

    chosen, errors = (
        model.selection,
        next(kind for kind, part in _ERRORS.items() if isinstance(model.errors, part)),
    )
    spec = Spec(
        response=variable(model.response) if model.response else None,
        terms=terms(model.terms),
        intercept=model.intercept,
        categories=tuple(
            Category(c.column, None if c.reference is None else level(c.column, c.reference))
            for c in model.categories
        ),
        weights=variable(model.weights) if model.weights else None,
        conditions=tuple(map(condition, model.filters)),
        per=model.per,
        sds=model.sds,
        scales_errors=model.scales_errors,
        curve=_curve(model.curve) if model.curve else None,
        method=_method(model.method),
        errors=errors(**msgspec.structs.asdict(model.errors)),
        level=model.level,
        by=model.by,
        selection=Selection(terms(chosen.candidates), chosen.search, chosen.criterion, chosen.size)
        if chosen
        else None,
        folds=model.folds,
        seed=model.seed,
    )
    require(spec.columns <= table.by_id.keys())
    return spec
