"""These controls choose the kind of standard errors, with its clusters, lag or resamples."""

from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtWidgets import QWidget

from gui.kit.changes import change_spec
from gui.kit.widgets import Choice, Count
from model.base import limits
from model.base.messages import tr
from model.fitting.roles import cluster_columns, usual_clusters
from model.uncertainty.bootstrap import FEWEST_RESAMPLES, Bootstrap
from model.uncertainty.catalogue import UNCERTAINTIES
from model.uncertainty.cluster import Cluster
from model.uncertainty.kind import Uncertainty
from model.uncertainty.newey_west import NeweyWest
from model.workspace.session import Session
from model.workspace.state import State


class ErrorChoice:
    """The options lay out `lines`."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self.kind = Choice(tr("Standard errors"), self._choose)
        self.clusters = Choice(tr("Column with the clusters"), partial(self._set, "column"))
        self.lag = Count(
            tr("Lag"), -1, limits.LAG.most, lambda lag: self._set("lag", None if lag < 0 else lag)
        )
        self.lag.setSpecialValueText(tr("by the number of rows"))
        self.resamples = Count(
            tr("Resamples"), FEWEST_RESAMPLES, limits.RESAMPLES.most, partial(self._set, "resamples")
        )
        self.resamples.setSingleStep(500)
        self.lines: list[tuple[str, QWidget]] = [
            (tr("Std. errors"), self.kind),
            (tr("Clusters"), self.clusters),
            (tr("Lag"), self.lag),
            (tr("Resamples"), self.resamples),
        ]

    def _choose(self, errors: Uncertainty) -> None:
        change_spec(self._session, tr("Choose errors"), lambda spec, _: replace(spec, errors=errors))
        if isinstance(errors, Bootstrap):
            self._session.show(fan=True)

    def _set(self, field: str, value: Any) -> None:
        """While a change of kind waits its turn, the last kind's controls are still showing."""
        if hasattr(self.kind.value, field):
            errors = replace(self.kind.value, **{field: value})
            change_spec(self._session, tr("Change errors"), lambda spec, _: replace(spec, errors=errors))

    def refresh(self, state: State) -> dict[QWidget, bool]:
        """Return whether each control applies."""
        spec, table = state.document.spec, state.table
        errors, columns = spec.errors, cluster_columns(table, spec)
        kinds = [*UNCERTAINTIES[:-1], Bootstrap(column=errors.clusters)]
        if usual := usual_clusters(table, spec):
            kinds.insert(-2, Cluster(usual.id if errors.clusters is None else errors.clusters))
        method = state.fit.method if state.fit else spec.method
        kinds = [errors if kind.title == errors.title else kind for kind in kinds]
        offered = [kind for kind in kinds if kind.suits(method) or kind == errors]
        self.kind.offer([(kind.title, kind) for kind in offered], errors)
        options: list[tuple[str, int | None]] = [(column.name, column.id) for column in columns]
        if isinstance(errors, Bootstrap):
            options.insert(0, (tr("None: single rows"), None))
            self.resamples.offer(errors.resamples)
        if isinstance(errors, NeweyWest):
            self.lag.offer(-1 if errors.lag is None else errors.lag)
        self.clusters.offer(options, errors.clusters)
        return {
            self.kind: len(offered) > 1,
            self.clusters: isinstance(errors, Cluster | Bootstrap) and bool(columns),
            self.lag: isinstance(errors, NeweyWest),
            self.resamples: isinstance(errors, Bootstrap),
        }
