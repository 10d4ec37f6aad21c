"""Each finding offers what would put it right, as an edit with a title."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

from ..analyses.findings import Finding, Trouble
from ..base import limits
from ..base.messages import tr, trn
from ..data import edits
from ..data.table import Flag
from ..design.terms import LOG, Variable
from ..fitting.roles import is_one_series, likely_clusters
from ..fitting.spec import Spec
from ..methods.huber import Huber
from ..methods.model import Model
from ..methods.penalised.method import Ridge
from ..uncertainty.classical import Classical
from ..uncertainty.cluster import Cluster
from ..uncertainty.newey_west import NeweyWest
from ..uncertainty.robust import Robust
from ..workspace.document import Document
from . import spec_edits

Remedy = tuple[str, Callable[[Document], Document]]


def remedies(finding: Finding, document: Document, fit: Model) -> list[Remedy]:
    def excluding(present: Document) -> Document:
        return present.with_table(edits.set_flag(present.table, finding.slots, Flag.EXCLUDED, True))

    def changing(change: Callable[[Spec], Spec], present: Document) -> Document:
        return present.with_spec(change(present.spec))

    found: list[Remedy] = [
        (title, partial(changing, change)) for title, change in _of_spec(finding.trouble, document, fit)
    ]
    if finding.trouble is Trouble.WILD_ROWS:
        found.append((trn("Exclude it", "Exclude them", len(finding.slots)), excluding))
    return found


def _of_spec(
    trouble: Trouble | None, document: Document, fit: Model
) -> Iterator[tuple[str, Callable[[Spec], Spec]]]:
    spec, table, formula = document.spec, document.table, fit.formula
    is_plain, response = not formula.curve and formula.x_sd is None, formula.response
    spread = fit.survey.spreads[response]
    # Over a narrow range, a logarithm is as good as a straight line.
    can_take_log = response.power == 1 and 0 < 1.5 * spread.low < spread.high and not formula.curve
    match trouble:
        case Trouble.WILD_ROWS if is_plain and spec.errors.suits(Huber()):
            yield tr("Use Huber"), lambda spec: spec.with_method(Huber())
        case Trouble.BEND if is_plain:
            degree = spec_edits.common_degree(spec, table) or limits.DEGREE.most
            if spec_edits.numeric_powers(spec, table) and degree < limits.DEGREE.most:
                yield tr("Raise the degree"), partial(spec_edits.with_degree, table=table, degree=degree + 1)
        case Trouble.UNEVEN_SCATTER:
            yield tr("Use robust errors"), partial(replace, errors=Robust("HC3"))
        case Trouble.DEPENDENCE:
            for column in likely_clusters(table, spec)[:1]:
                yield tr("Cluster by {name}", name=column.name), partial(replace, errors=Cluster(column.id))
            if is_one_series(table, spec):
                yield tr("Use Newey-West"), partial(replace, errors=NeweyWest())
        case Trouble.SCATTER_BEYOND_SDS if not spec.scales_errors and spec.errors == Classical():
            yield tr("Scale the errors"), partial(replace, scales_errors=True)
        case Trouble.OVERLAP if is_plain and formula.intercept:
            yield tr("Use ridge"), lambda spec: spec.with_method(Ridge())
    if trouble in (Trouble.BEND, Trouble.UNEVEN_SCATTER) and can_take_log:
        yield tr("Use log(y)"), partial(replace, response=Variable(response.column, LOG))
