"""A table and a spec lead to a fit, or to a sentence on why there is none."""

from __future__ import annotations

import math
from dataclasses import dataclass

from ..base.errors import InputError
from ..base.lazy import lazy
from ..base.messages import tr
from ..data.table import Table
from ..design.design import Design
from ..design.effort import Effort
from ..methods.catalogue import method_for
from ..methods.groups.splitting import fit_each
from ..methods.model import Method, Model
from ..uncertainty.grouped import inference_of
from ..uncertainty.inference import Inference
from ..uncertainty.kind import Uncertainty
from .spec import Spec


@dataclass(frozen=True, eq=False)
class Outcome:
    table: Table
    spec: Spec
    design: Design | None = None
    """This is kept even where there is no fit, as it makes the next one quick."""
    fit: Model | None = None
    problem: str = ""
    rough: bool = False
    """The method cut corners in a gesture, and has to be run again when that ends."""

    def is_of(self, table: Table, spec: Spec, in_gesture: bool) -> bool:
        return self.table is table and self.spec == spec and (in_gesture or not self.rough)

    def required(self) -> Model:
        if self.fit is None:
            raise InputError(self.problem)
        return self.fit

    def inference(self) -> Inference:
        """Return the fit with the spec's errors, before any pass over the rows."""
        return inference_of(fit := self.required(), self.spec.errors_of(fit), self.spec.level)

    @lazy
    def completed(self) -> Inference:
        return self.inference().completed()


def refit(
    table: Table,
    spec: Spec,
    previous: Outcome | None = None,
    *,
    budget: float = math.inf,
    in_gesture: bool = False,
) -> Outcome:
    """Fit, redoing only what has changed since the previous outcome. Any thread may call this."""
    design, effort = None, Effort(budget, in_gesture)
    previous = previous or Outcome(table, spec)
    try:
        design = Design.of(table, spec.formula(table), previous.design, effort)
        _check_errors(spec.errors, method := method_for(design.formula, spec.method))
        method = method.with_folds(spec.folds, spec.seed)
        fit = previous.fit if previous.fit and previous.fit.formula == design.formula else None
        if fit is None or fit.design is not design or fit.method != method or previous.rough:
            fit = (
                method.fit(design, fit, effort) if spec.by is None else fit_each(design, method, fit, effort)
            )
    except InputError as problem:
        return Outcome(table, spec, design, problem=str(problem))
    return Outcome(table, spec, design, fit, rough=effort.cut_corners)


def _check_errors(errors: Uncertainty, method: Method) -> None:
    if not errors.suits(method):
        raise InputError(
            tr(
                "The method “{method}” has no {errors} errors; use the classical ones, or least squares.",
                method=method.title,
                errors=errors.label,
            )
        )
