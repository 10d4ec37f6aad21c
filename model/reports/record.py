"""A fit is written as JSON for programs, so all of it is in English."""

import json
from typing import Any

from ..base.formatting import clauses
from ..base.messages import english, in_english
from ..design.reasons import Why
from ..formulas.write import bracketed
from ..uncertainty.inference import Inference
from ..workspace.document import Document
from ..workspace.state import State
from . import summary
from .results import Subject
from .scores import test_notes
from .sheet import is_undefined


def all_notes(inference: Inference, document: Document) -> list[str]:
    rows = [clauses([departure]) for departure in summary.departures(inference.fit)]
    return [
        *map(str, document.source.notes),
        *rows,
        *summary.model_notes(inference),
        *test_notes(inference, document),
    ]


def as_json(state: State, *, details: bool = False) -> str:
    return json.dumps(as_record(state, details=details), indent=2, ensure_ascii=False, allow_nan=False) + "\n"


@in_english()
def as_record(state: State, *, details: bool = False) -> dict[str, Any]:
    subject, inference = Subject(state, details=details), state.required()
    fit = inference.fit
    record: dict[str, object] = {
        "response": fit.response_name,
        "method": fit.method.key,
        "n": fit.n,
        "rows_left_out": fit.survey.left_out,
        "rows_excluded": fit.survey.count(Why.EXCLUDED),
        "rows_filtered": fit.survey.count(Why.FILTERED),
        "rows_edited": fit.table.changes.rows,
        "uncentred": not fit.formula.intercept,
        "robust": None,
        "level": inference.level,
        "notes": all_notes(inference, state.document),
    }
    record |= fit.chosen_settings | inference.errors.record(fit)
    if curve := fit.formula.curve:
        record["curve"] = curve.key or curve.written(
            lambda i: bracketed(fit.table[fit.formula.predictors[i].column].name)
        )
    if units := summary.date_units(fit):
        record["per"] = units
    for result in subject.results():
        record |= result.record(subject)
    return {key: _plain(value) for key, value in record.items()}


def _plain(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    return None if is_undefined(value) else float(value) if isinstance(value, float) else english(value)
