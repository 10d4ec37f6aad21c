"""A fit as JSON."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import asdict
from typing import Any

from ..analyses.anova import anova
from ..analyses.calibration import Calibration
from ..analyses.checks import Checks
from ..analyses.findings import findings
from ..design.rows import Why
from ..uncertainty.inference import Inference
from ..workspace.document import Document
from .scores import test_notes, unseen_scores
from .sheet import Entry, is_undefined
from .statistics import collinearity, outliers
from .summary import COEFFICIENT_KEYS, coefficient_rows, departures, metric_rows, model_notes


def all_notes(inference: Inference, document: Document) -> list[str]:
    rows = [f"{departure}." for departure in departures(inference.fit)]
    return [
        *map(str, document.source.notes),
        *rows,
        *model_notes(inference),
        *test_notes(inference, document),
    ]


def _keyed(keys: Sequence[str], rows: Iterable[Sequence[Entry]]) -> list[dict[str, Entry]]:
    return [dict(zip(keys, row, strict=True)) for row in rows]


def as_json(inference: Inference, document: Document, *, details: bool = False) -> str:
    fit = inference.fit
    record: dict[str, Any] = {
        "response": fit.response_name,
        "n": fit.n,
        "rows_left_out": fit.survey.left_out,
        "rows_excluded": fit.survey.count(Why.EXCLUDED),
        "rows_filtered": fit.survey.count(Why.FILTERED),
        "rows_edited": fit.table.changes.rows,
        "uncentred": not fit.formula.intercept,
        "robust": fit.spec.robust,
        "level": fit.spec.level,
        "notes": all_notes(inference, document),
        "coefficients": _keyed(COEFFICIENT_KEYS, coefficient_rows(inference)),
        "metrics": {key: value for key, (_, value) in metric_rows(inference).items()},
    }
    record |= {
        key: asdict(s) for key, s in unseen_scores(inference, document, cross_validate=details).items()
    }
    if document.unknowns and fit.formula.is_straight_line:
        record["calibration"] = _calibration(Calibration(inference), document)
    if details:
        checks = Checks.of(fit)
        record |= {
            "anova": [source._asdict() for source in anova(fit)],
            "terms": _keyed(("term", "standardised", "vif"), collinearity(fit).rows),
            "breusch_pagan": {
                "statistic": checks.breusch_pagan,
                "df": checks.breusch_pagan_df,
                "p": checks.breusch_pagan_p,
            },
            "durbin_watson": checks.durbin_watson,
            "outliers": _keyed(("row", "studentised", "p"), outliers(fit, checks).rows),
            "findings": [finding.sentence for finding in findings(fit, checks)],
        }
    return json.dumps(_with_nulls(record), indent=2, ensure_ascii=False, allow_nan=False) + "\n"


def _calibration(calibration: Calibration, document: Document) -> dict[str, Any]:
    return {
        "detection_limit": calibration.detection_limit,
        "quantitation_limit": calibration.quantitation_limit,
        "unknowns": [asdict(u) | calibration.estimate(u)._asdict() for u in document.unknowns],
    }


def _with_nulls(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _with_nulls(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_with_nulls(item) for item in value]
    return None if is_undefined(value) else value
