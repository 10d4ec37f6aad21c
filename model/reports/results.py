"""Each result is listed here once. The terminal, the report, JSON and the Statistics tab read this list."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from dataclasses import asdict, dataclass
from typing import Any

from ..analyses.checks import Checks
from ..analyses.findings import findings
from ..base.errors import InputError
from ..base.lazy import lazy
from ..base.messages import tr
from ..data.table import Table
from ..design.reasons import Why
from ..design.selection import Selection
from ..fitting.spec import Spec
from ..methods.groups.fit import GroupedFit
from ..methods.least_squares.fit import LeastSquaresFit
from ..methods.linear import LinearModel
from ..methods.model import HasInfluence, Model
from ..workspace.state import State
from . import groups, predictions, statistics
from .coefficients import (
    COEFFICIENT_KEYS,
    coefficient_records,
    coefficients_table,
    derived_table,
)
from .comparison import compared_models, comparison_table
from .metrics import metrics_record, metrics_table
from .scores import scores_table, unseen_scores
from .selection import selection_record, selection_table
from .sheet import Sheet
from .unknowns import calibration_of, calibration_record, calibration_tables


class Subject:
    """Results are made of this. It keeps what several of them share."""

    def __init__(self, state: State, *, details: bool) -> None:
        self.state, self.document = state, state.document
        self.inference: Any = state.required()
        self.fit: Any = self.inference.fit
        """A result is made only if this is of the type that it needs."""
        self.details = details

    @lazy
    def checks(self) -> Checks | None:
        return Checks.of(self.fit) if isinstance(self.fit, HasInfluence) else None

    @property
    def sentences(self) -> list[str]:
        return [finding.sentence for finding in findings(self.inference, self.checks)]

    def results(self) -> Iterator[Result]:
        return (result for result in RESULTS if isinstance(self.fit, result.needs) and result.wanted(self))


@dataclass(frozen=True)
class Result:
    sheets: Callable[[Subject], list[Sheet]]
    record: Callable[[Subject], Mapping[str, object]] = lambda _: {}
    """This gives its keys and values in JSON."""
    wanted: Callable[[Subject], object] = lambda subject: subject.details
    needs: type = Model
    is_statistic: bool = True
    """The Statistics tab shows it. The other results have tabs of their own."""


def _table(key: str, fields: tuple[str, ...], sheet: Callable[[Subject], Sheet], **conditions: Any) -> Result:
    """Make a result of one table, whose rows are a list of objects in JSON."""
    return Result(
        lambda subject: [table] if (table := sheet(subject)).rows else [],
        lambda subject: {key: [dict(zip(fields, row, strict=True)) for row in sheet(subject).rows]},
        **conditions,
    )


def _checks(subject: Subject) -> Checks:
    assert subject.checks
    return subject.checks


def _or_why_not(title: str, sheets: Callable[[], list[Sheet]]) -> list[Sheet]:
    try:
        return sheets()
    except InputError as error:
        return [Sheet(title, (), (), [str(error)])]


def _new_rows(subject: Subject) -> list[Sheet]:
    assert subject.document.new_rows
    side = subject.document.new_rows
    return _or_why_not(tr("Predictions"), lambda: [predictions.new_rows_table(subject.inference, side)])


def _calibration(subject: Subject) -> list[Sheet]:
    return _or_why_not(
        tr("Unknowns"), lambda: calibration_tables(calibration_of(subject.inference, subject.document))
    )


def _calibration_record(subject: Subject) -> dict[str, object]:
    try:
        return {"calibration": calibration_record(calibration_of(subject.inference, subject.document))}
    except InputError:
        return {}


def _scores_record(subject: Subject) -> dict[str, object]:
    scores = unseen_scores(subject.inference, subject.document, cross_validate=subject.details)
    return {key: asdict(score) for key, score in scores.items()}


def _selection(subject: Subject) -> tuple[Table, Spec, Selection]:
    assert subject.document.spec.selection
    return subject.document.table, subject.document.spec, subject.document.spec.selection


def _selection_record(subject: Subject) -> dict[str, object]:
    try:
        return selection_record(*_selection(subject))
    except InputError:
        return {}


def _comparison_record(subject: Subject) -> dict[str, object]:
    models = [
        {
            "name": name,
            "n": inference.fit.n,
            "coefficients": coefficient_records(inference),
            "metrics": metrics_record(inference),
        }
        for name, inference, _ in compared_models(subject.state)
    ]
    return {"models": models}


RESULTS = (
    Result(
        lambda s: [groups.groups_table(s.inference, s.document.derived)],
        lambda s: groups.groups_record(s.inference, s.document.derived),
        wanted=lambda _: True,
        needs=GroupedFit,
    ),
    _table(
        "coefficients", COEFFICIENT_KEYS, lambda s: coefficients_table(s.inference), wanted=lambda _: True
    ),
    _table(
        "derived",
        ("name", *COEFFICIENT_KEYS[1:]),
        lambda s: derived_table(s.inference, s.document.derived),
        wanted=lambda s: s.document.derived,
    ),
    Result(
        lambda s: [metrics_table(s.inference)],
        lambda s: {"metrics": metrics_record(s.inference)},
        wanted=lambda _: True,
    ),
    _table(
        "anova",
        ("name", "df", "sum_of_squares", "mean_square", "f", "p"),
        lambda s: statistics.anova_table(s.fit, s.inference.errors),
        needs=LeastSquaresFit,
    ),
    Result(
        lambda s: groups.means_tables(s.inference),
        lambda s: groups.means_record(s.inference),
        wanted=lambda s: s.details and s.fit.formula.categories,
        needs=LinearModel,
    ),
    _table(
        "terms",
        ("term", "standardised", "vif"),
        lambda s: statistics.collinearity(s.fit),
        needs=LinearModel,
        wanted=lambda s: s.details and s.fit.formula.x_sd is None and s.fit.has_errors,
    ),
    Result(
        lambda s: [statistics.assumptions(_checks(s))],
        lambda s: statistics.assumptions_record(_checks(s)),
        needs=HasInfluence,
    ),
    Result(
        lambda s: [Sheet(tr("Findings"), (), (), s.sentences)],
        lambda s: {"findings": s.sentences},
        is_statistic=False,
    ),
    _table(
        "outliers",
        ("row", "studentised", "p"),
        lambda s: statistics.outliers(s.fit, _checks(s)),
        needs=HasInfluence,
    ),
    Result(lambda s: predictions.blank_rows_tables(s.inference), is_statistic=False),
    Result(
        lambda s: [scores_table(s.inference, s.document, cross_validate=s.details)],
        _scores_record,
        wanted=lambda s: s.details or s.document.test or s.fit.survey.count(Why.HELD_OUT),
        is_statistic=False,
    ),
    Result(
        lambda s: _or_why_not(tr("Selection"), lambda: [selection_table(*_selection(s))]),
        _selection_record,
        wanted=lambda s: s.document.spec.selection,
        is_statistic=False,
    ),
    Result(
        lambda s: [comparison_table(s.state)],
        _comparison_record,
        wanted=lambda s: s.document.pinned or s.document.kept,
        is_statistic=False,
    ),
    Result(_new_rows, wanted=lambda s: s.document.new_rows, is_statistic=False),
    Result(_calibration, _calibration_record, wanted=lambda s: s.document.unknowns, is_statistic=False),
)


def all_sheets(state: State, *, details: bool) -> list[Sheet]:
    subject = Subject(state, details=details)
    return [sheet for result in subject.results() for sheet in result.sheets(subject)]


def statistics_sheets(state: State) -> list[Sheet]:
    subject = Subject(state, details=True)
    return [sheet for result in subject.results() if result.is_statistic for sheet in result.sheets(subject)]
