"""This is an R script that repeats the fit. It carries the rows that were used, so it runs anywhere."""

import math
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial, reduce
from typing import BinaryIO

import numpy as np
import polars as pl

from ...base.formatting import exact, printable
from ...base.messages import in_english
from ...base.progress import checkpoint
from ...base.resources import RESOURCES
from ...data import computed
from ...data.blocks import BLOCK
from ...data.column import Kind
from ...design.basis import Regressor
from ...design.excerpts import used_slots
from ...design.terms import LOG, LOG10, Term, Variable
from ...formulas.differentiate import ONE, derivative
from ...formulas.tree import Reference, Type, applied
from ...formulas.write import Writer
from ...methods.linear import LinearModel
from ...methods.model import Model
from ...reports.summary import account
from ...uncertainty.bootstrap import Bootstrap
from ...uncertainty.grouped import GroupedInference
from ...uncertainty.inference import Inference
from .expression import counted_in, identifiers, per_unit

_MOST_DIGITS_IN_R = 8
_FUNCTIONS = RESOURCES / "r"
_HELPERS = {
    "deming": ("line", "deming"), "york": ("line", "york"), "ridge": ("penalised",), "lasso": ("penalised",),
    "bootstrap": ("bootstrap",),
}  # fmt: skip
"""These files there have the functions that R lacks, by the key of what needs them."""
_RESERVED = re.compile(
    r"if|else|repeat|while|function|for|in|next|break|TRUE|FALSE|NULL|Inf|NaN|NA|NA_[a-z]+_"
)


def _string(text: str) -> str:
    safe = (c if " " <= c <= "~" and c not in '"\\' else f"\\U{{{ord(c) or 0xFFFD:08x}}}" for c in text)
    return f'"{"".join(safe)}"'


class _Formula:
    """This is the model in R's words. `names` has the name in R of each column."""

    def __init__(self, fit: Model, names: dict[int, str]) -> None:
        self._fit, self._names = fit, names
        has_products = any(len(term) > 1 for term in fit.formula.terms)
        self.centred = (
            has_products
            and isinstance(fit, LinearModel)
            and fit.has_errors
            and fit.needed_digits > _MOST_DIGITS_IN_R
        )

    def variable(self, variable: Variable) -> str:
        name = self._names[variable.column]
        if variable.per != "day":
            return f"({name}{per_unit(variable)})"
        forms = {1: name, LOG: f"log({name})", LOG10: f"log10({name})", 0.5: f"sqrt({name})"}
        return forms.get(variable.power, f"({name}^{exact(variable.power)})")

    @property
    def is_spelled_out(self) -> bool:
        """R picks other columns for a product whose lower terms are absent, and may drop other ones."""
        if (formula := self._fit.formula).curve:
            return False
        present = {tuple(sorted(term)) for term in formula.terms}
        lower = (
            tuple(sorted(term[:i] + term[i + 1 :]))
            for term in formula.terms
            for i, variable in enumerate(term)
            if variable.column in formula.category_columns and len(term) > 1
        )
        unusual = not present.issuperset(lower) or (bool(formula.categories) and not formula.intercept)
        return unusual or self.centred or self._fit.rank < len(self._fit.basis.regressors)

    def text(self) -> str:
        fit = self._fit
        if not isinstance(fit, LinearModel):
            return self._curve()
        if self.is_spelled_out:
            kept = zip(fit.basis.regressors, fit.space.kept, strict=True)
            terms = [self._column(regressor) for regressor, is_kept in kept if is_kept and regressor.term]
        else:
            terms = [self._term(term) for term in fit.formula.terms]
        right = " + ".join(terms) + ("" if fit.formula.intercept else " - 1")
        return f"{self._term((fit.formula.response,))} ~ {right}"

    def _curve(self) -> str:
        """Write the formula and its start, which is the answer."""
        formula, taken = self._fit.formula, self._names.values()
        assert formula.curve
        words = identifiers(
            self._fit.names, lambda w: w in taken or bool(_RESERVED.fullmatch(w)), "A-Za-z0-9_"
        )
        names, fixed = dict(zip(self._fit.names, words, strict=True)), dict(formula.curve.fixed)
        write = Writer(
            lambda i: self.variable(formula.predictors[i]),
            "r",
            parameter=lambda name: f"({exact(fixed[name])})" if name in fixed else names[name],
        )
        estimates = zip(self._fit.names, self._fit.estimates, strict=True)
        starts = ", ".join(
            f"{names[name]} = {exact(value)}" for name, value in estimates if name not in fixed
        )
        return f"{self.variable(formula.response)} ~ {write(formula.curve.formula)}, start = list({starts})"

    def _sd(self, column: int, term: Term) -> str:
        """Write a column of σ, carried through the transform of a term."""
        value = reduce(partial(applied, "*"), (variable.formula for variable in term))
        slope, name = derivative(value, Reference(term[0].column, Type.NUMBER)), self._names[column]
        return name if slope == ONE else f"abs({Writer(self._names.__getitem__, 'r')(slope)}) * {name}"

    def arguments(self) -> str:
        formula, parts = self._fit.formula, [self.text(), "data = d"]
        if formula.sd is not None:
            parts.append(f"weights = 1 / ({self._sd(formula.sd, (formula.response,))})^2")
        elif formula.weights:
            parts.append(f"weights = {self.variable(formula.weights)}")
        if formula.x_sd is not None:
            parts.append(f"x_sd = {self._sd(formula.x_sd, formula.terms[0])}")
        return ", ".join(parts)

    def _term(self, term: Term) -> str:
        powers = [self.variable(v) + (f"^{n}" if n > 1 else "") for v, n in Counter(term).items()]
        return ":".join(f"I({power})" if "^" in power or " " in power else power for power in powers)

    def _column(self, regressor: Regressor) -> str:
        factors = []
        for (variable, level), times in Counter(regressor.factors).items():
            text = self.variable(variable)
            if level is not None:
                text = f"({text} == {_string(self._fit.table[variable.column].name_of(level))})"
            elif self.centred and (centre := self._fit.basis.scales[variable].centre):
                text = f"({text} - {exact(centre)})"
            factors.append(text if times == 1 else f"{text}^{times}")
        return f"I(1 * {' * '.join(factors)})"


@in_english()
def write_r_script(file: BinaryIO, inference: Inference) -> None:
    fit = inference.fit
    table = fit.table
    inputs, steps = computed.steps_to(table, fit.formula.columns)
    words = identifiers(
        [table[i].name for i in inputs + steps], lambda word: bool(_RESERVED.fullmatch(word)), "A-Za-z0-9_"
    )
    names = dict(zip(inputs + steps, words, strict=True))
    file.write(
        f'# Repeats a fit made in Slopewise.\n# {_string(account(fit))}\nd <- read.csv(text = "\n'.encode()
    )
    file.write(f"{','.join(names[i] for i in inputs)}\n".encode())
    codes: dict[int, set[float]] = {i: set() for i in inputs if table[i].kind is Kind.TEXT}
    slots = used_slots(fit.design)
    for start in range(0, len(slots), BLOCK):
        checkpoint(start / len(slots))
        values = {i: table[i].values.take(slots[start : start + BLOCK]) for i in inputs}
        for i, seen in codes.items():
            seen.update(np.unique(values[i][~np.isnan(values[i])]).tolist())
        frame = pl.DataFrame({names[i]: values[i] for i in inputs})
        file.write(frame.write_csv(include_header=False).encode())
    lines = ['")', *_column_lines(fit, names, codes, steps), *_lines(inference, names)]
    file.write("\n".join([*lines, ""]).encode())


def _column_lines(
    fit: Model, names: dict[int, str], codes: dict[int, set[float]], steps: list[int]
) -> Iterator[str]:
    """Give text its labels, then work out the computed columns, and then make factors."""

    def vectors(column_id: int, keys: Sequence[float]) -> tuple[str, str]:
        labels = (_string(fit.table[column_id].name_of(key)) for key in keys)
        return f"c({', '.join(map(exact, keys))})", f"c({', '.join(labels)})"

    write = Writer(lambda i: f"d${names[i]}", "r", text=_string)
    for i, name in names.items():
        if name != fit.table[i].name:
            yield f"# {name} is the column {' '.join(printable(fit.table[i].name).split())}."
        if i in codes:
            numbers, labels = vectors(i, sorted(codes[i]))
            yield f"d${name} <- {labels}[match(d${name}, {numbers})]"
        elif i in steps and (formula := fit.table[i].formula):
            text = f"as.numeric({write(formula)})" if formula.type is Type.TRUTH else write(formula)
            yield f"d${name} <- {text}"
        elif unit := counted_in(fit.table[i]):
            yield f"# {name} counts {unit}."
    for i, keys in fit.basis.levels.items():
        numbers, labels = vectors(i, keys)
        levels = labels if fit.table[i].kind is Kind.TEXT else f"{numbers}, {labels}"
        yield f"d${names[i]} <- factor(d${names[i]}, {levels})"


def _lines(inference: Inference, names: dict[int, str]) -> Iterator[str]:
    fit = inference.fit
    yield ""
    needed = [fit.method.key, *(["bootstrap"] if isinstance(inference.errors, Bootstrap) else [])]
    for name in (name for key in needed for name in _HELPERS.get(key, ())):
        yield (_FUNCTIONS / f"{name}.R").read_text("utf-8")
    if not isinstance(inference, GroupedInference):
        yield from _fit_lines(inference, names)
        return
    yield "everything <- d"
    for level, part in inference.parts.items():
        name = _string(inference.fit.column.name_of(level))
        yield f'cat("\\n", {name}, "\\n")'
        yield f"d <- droplevels(everything[everything${names[inference.fit.column.id]} == {name}, ])"
        yield from _fit_lines(part, names)


def _fit_lines(inference: Inference, names: dict[int, str]) -> Iterator[str]:
    fit, errors, level = inference.fit, inference.errors, exact(inference.level)
    formula = _Formula(fit, names)
    if formula.centred:
        yield "# The plain terms would cancel in R. Centred, they give the same predictions and tests of fit."
    elif formula.is_spelled_out:
        yield "# Each column of the model is written out, as R's own coding of these terms could differ."
    call = replace(fit.method, **fit.chosen_settings).in_r(formula.arguments())
    yield f"fit <- {call}"
    if not fit.has_errors or np.isnan(inference.std_errors).all():
        yield "print(cbind(estimate = coef(fit)))"
        return
    yield "print(summary(fit))"
    if isinstance(errors, Bootstrap):
        yield f"refit <- function(d) coef({call})"
    yield f"se <- sqrt(diag({errors.in_r(fit, names)}))"
    if errors.clusters is None:
        yield "df <- Inf" if inference.df == math.inf else "df <- nrow(d) - length(coef(fit))"
    else:
        yield f"df <- length(unique(d${names[errors.clusters]})) - 1"
    if isinstance(errors, Bootstrap):
        yield f"ends <- t(apply(draws, 2, quantile, (1 + c(-1, 1) * {level}) / 2))"
    else:
        yield f"ends <- coef(fit) + outer(qt((1 + {level}) / 2, df) * se, c(-1, 1))"
    yield "p <- 2 * pt(-abs(coef(fit) / se), df)"
    yield "print(cbind(estimate = coef(fit), se, p, low = ends[, 1], high = ends[, 2]))"
