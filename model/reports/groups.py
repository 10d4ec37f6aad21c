"""These tables are about levels: each group's own fit, and the adjusted means of a category."""

import math
from collections.abc import Sequence

from ..analyses.derived import Derived, derived_values
from ..analyses.means import MOST_COMPARED_LEVELS, adjusted_means, differences
from ..base.formatting import DASH, with_error
from ..base.messages import tr
from ..uncertainty.grouped import GroupedInference
from ..uncertainty.inference import Inference
from .coefficients import (
    COEFFICIENT_KEYS,
    coefficient_records,
    derived_rows,
    interval_headers,
)
from .metrics import metrics_record, with_errors
from .sheet import Entry, PValue, Share, Sheet


def groups_table(
    inference: GroupedInference, derived: Sequence[Derived] = (), *, brief: bool = False
) -> Sheet:
    """It has a row for each level, with its estimates ± their errors."""
    column, cells = inference.fit.column, {}
    for level, part in inference.parts.items():
        pairs = zip(part.fit.estimates.tolist(), part.std_errors.tolist(), strict=True)
        own = dict(zip(part.fit.names, pairs, strict=True))
        own |= {value.name: (value.estimate, value.std_error) for value in derived_values(part, derived)}
        cells[level] = {
            name: DASH if math.isnan(pair[0]) else with_error(*pair) for name, pair in own.items()
        }
    names = [*dict.fromkeys(name for own in cells.values() for name in own)]
    rows: list[tuple[Entry, ...]] = []
    for level, part in inference.parts.items():
        more = () if brief else (part.fit.n, Share(part.fit.r_squared))
        rows.append((column.name_of(level), *(cells[level].get(name, "") for name in names), *more))
    headers = (column.name, *names, *(() if brief else ("n", "R²")))
    meaning = [tr("Each figure is an estimate ± its {error}.", error=with_errors(tr("SE"), inference))]
    notes = [*inference.verdicts, *(meaning if inference.fit.has_errors else [])]
    return Sheet(tr("For each {name}", name=column.name), headers, rows, notes)


def groups_record(inference: GroupedInference, derived: Sequence[Derived]) -> dict[str, object]:
    groups = []
    for level, part in inference.parts.items():
        record = {
            "level": inference.fit.column.name_of(level),
            "n": part.fit.n,
            "coefficients": coefficient_records(part),
            "metrics": metrics_record(part),
        }
        values = [
            dict(zip(("name", *COEFFICIENT_KEYS[1:]), row, strict=True))
            for row in derived_rows(part, derived)
        ]
        groups.append(record | part.fit.chosen_settings | ({"derived": values} if values else {}))
    tests = {key: test and test._asdict() for key, test in inference.tests._asdict().items()}
    return {"by": inference.fit.column.name, "groups": groups, **tests}


def means_tables(inference: Inference) -> list[Sheet]:
    fit, error = inference.fit, with_errors(tr("SE"), inference)
    notes = (
        [tr("These are values of {name}.", name=fit.response_name)] if fit.formula.response.power != 1 else []
    )
    if len(fit.formula.predictor_columns) > 1:
        notes.append(tr("Numbers stand at their means, and the levels of other categories count evenly."))
    headers = (tr("Term"), tr("Level"), tr("Mean"), error, *interval_headers(inference))
    means = Sheet(tr("Adjusted means"), headers, adjusted_means(inference), notes)
    rows = [
        (d.term, " − ".join(d.levels), d.estimate, d.std_error, PValue(d.p), d.ci_low, d.ci_high)
        for d in differences(inference)
    ]
    notes = [tr("Tukey's p and intervals allow for all the pairs of a category.")] if rows else []
    if any(len(levels) > MOST_COMPARED_LEVELS for levels in fit.basis.levels.values()):
        notes.append(tr("Pairs are listed for up to {most} levels.", most=MOST_COMPARED_LEVELS))
    return [
        means,
        Sheet(
            tr("Differences"),
            (tr("Term"), tr("Levels"), tr("Difference"), error, "p", *headers[-2:]),
            rows,
            notes,
        ),
    ]


def means_record(inference: Inference) -> dict[str, object]:
    return {
        "means": [mean._asdict() for mean in adjusted_means(inference)],
        "differences": [difference._asdict() for difference in differences(inference)],
    }
