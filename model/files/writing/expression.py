"""These write the fitted model as an expression with every digit, and as a Python function."""

import keyword
import math
import re
import unicodedata
from collections import Counter
from collections.abc import Callable

import numpy as np

from ...base.arrays import Floats
from ...base.formatting import exact
from ...base.messages import in_english
from ...data import computed
from ...data.column import Column, Kind, Notation
from ...data.formula_inputs import GivenRows
from ...design.rows import Frame
from ...design.terms import DAYS_PER, LOG, LOG10, Variable
from ...formulas.evaluate import evaluate
from ...formulas.tree import Call, Node, Reference, Type, applied, number
from ...formulas.write import Writer
from ...methods.groups.fit import GroupedFit
from ...methods.linear import LinearModel
from ...methods.model import Model
from ...methods.residuals import Fitted
from ...reports.summary import account

_HARMLESS_DIGITS = 5
_TAKEN = ("math", "value", "ValueError", "abs", "min", "max", "round", "map", "int", "datetime", "timedelta")


def identifiers(names: list[str], reserved: Callable[[str], bool], alphabet: str = r"\w") -> list[str]:
    """Return distinct names for code, as close to the columns' own as is safe."""
    found: list[str] = []
    for name in names:
        word = re.sub(f"[^{alphabet}]+", "_", unicodedata.normalize("NFKC", name)).strip("_")
        if not word.isidentifier():
            word = f"x_{word}" if word and f"x_{word}".isidentifier() else f"x{len(found) + 1}"
        while reserved(word) or word in found:
            word += "_"
        found.append(word)
    return found


def counted_in(column: Column) -> str:
    """Name the unit of a column that does not show as plain numbers. Generated code is in English."""
    if column.kind is Kind.DATE:
        return "days since 1970-01-01"
    return "seconds" if column.notation is Notation.DURATION else ""


def per_unit(variable: Variable, number: Callable[[float], str] = exact) -> str:
    """Write what turns days into the unit that a date is counted in."""
    days = DAYS_PER[variable.per]
    return f" / {number(days)}" if days > 1 else f" * {round(1 / days)}"


def _with_limit_at_0(fit: Model) -> Node:
    """A curve may reach its value at a dose of 0 by way of an infinity, at which other languages stop."""
    expression, (column, *others) = fit.expression(), fit.formula.predictor_columns
    zero: dict[int, Floats] = {column: np.zeros(1)}
    if others or not np.isnan(evaluate(expression, GivenRows(fit.table, zero))[0]):
        return expression
    if np.isnan(limit := Fitted(fit, Frame(zero)).on_model_scale[0]):
        return expression
    return applied(
        "if", Call("=", (Reference(column, Type.NUMBER), number(0)), Type.TRUTH), number(limit), expression
    )


class Language:
    """This writes Python. Other languages change the words."""

    power = "**"
    log, log10, exp = "math.log", "math.log10", "math.exp"

    def __init__(self, fit: Model, symbols: dict[int, str]) -> None:
        self.fit = fit
        self.symbols = symbols
        self.write = Writer(symbols.__getitem__, "python", text=repr)

    def number(self, value: float) -> str:
        return exact(value)

    def is_level(self, column: Column, level: float) -> str:
        name = repr(column.name_of(level)) if column.kind is Kind.TEXT else exact(level)
        return f"({self.symbols[column.id]} == {name})"

    def _variable(self, variable: Variable, centre: float) -> str:
        text = self.symbols[variable.column]
        if variable.power in (LOG, LOG10):
            text = f"{self.log if variable.power == LOG else self.log10}({text})"
        elif variable.per != "day":
            text = f"({text}{per_unit(variable, self.number)})"
        elif variable.power != 1:
            text = f"({text}{self.power}({self.number(variable.power)}))"
        return f"({text} {'-' if centre > 0 else '+'} {self.number(abs(centre))})" if centre else text

    def terms(self) -> list[str]:
        """Where the plain form would cancel, as with timestamps, variables stay centred."""
        if not isinstance(fit := self.fit, GroupedFit):
            return self._terms_of(fit)
        own = (
            self.only_if(self.is_level(fit.column, level), " ".join(self._terms_of(part)))
            for level, part in fit.fits.items()
        )
        return [next(own), *(f"+ {text}" for text in own)]

    def only_if(self, condition: str, value: str) -> str:
        return f"({value} if {condition} else 0)"

    def _terms_of(self, fit: Model) -> list[str]:
        if not isinstance(fit, LinearModel):
            return [self.write(_with_limit_at_0(fit))]
        basis = fit.basis
        centred = fit.needed_digits > _HARMLESS_DIGITS
        estimates = (fit.in_user_units(fit.coefficients.high) if centred else fit.estimates).tolist()
        estimates[0] += basis.response_scale.centre if centred else 0
        terms: list[str] = []
        for regressor, estimate in zip(basis.regressors, estimates, strict=True):
            factors = [self.number(abs(estimate))]
            for (variable, level), times in Counter(regressor.factors).items():
                if level is not None:
                    factors.append(self.is_level(self.fit.table[variable.column], level))
                else:
                    base = self._variable(variable, basis.scales[variable].centre if centred else 0)
                    factors.append(base if times == 1 else f"{base}{self.power}{times}")
            if not math.isnan(estimate) and (estimate or not terms):
                terms.append(f"{'-' if estimate < 0 else '+'} {' * '.join(factors)}")
        # In a spreadsheet a leading minus binds tighter than a power, but only a number follows it.
        return [
            terms[0].replace("+ ", "", 1) if terms[0][0] == "+" else terms[0].replace("- ", "-", 1),
            *terms[1:],
        ]

    def in_data_units(self, value: str) -> str:
        power = self.fit.formula.response.power
        undone = {
            1: value,
            LOG: f"{self.exp}({value})",
            LOG10: f"10{self.power}({value})",
            -1: f"1 / ({value})",
        }
        return undone.get(power) or self.root(value, power)

    def root(self, value: str, power: float) -> str:
        if power % 2 == 1:
            return f"math.copysign(abs({value}) ** (1 / {exact(power)}), {value})"
        return f"{value} ** (1 / {exact(power)}) if {value} >= 0 else math.nan"


@in_english()
def python_function(fit: Model) -> str:
    table = fit.table
    inputs, steps = computed.steps_to(table, fit.formula.predictor_columns)
    words = identifiers(
        [table[i].name for i in inputs + steps], lambda w: keyword.iskeyword(w) or w in _TAKEN
    )
    names = dict(zip(inputs + steps, words, strict=True))
    language = Language(fit, names)
    formulas = {i: language.write(formula) for i in steps if (formula := table[i].formula)}
    has_dates = any("datetime(" in text for text in (*formulas.values(), *language.terms()))
    lines = [
        f"# Predicts {table[fit.formula.response.column].name!r}. Fitted by Slopewise ({fit.method.key}).",
        f"# {account(fit)!r}",
        "import math\nfrom datetime import datetime, timedelta\n\n" if has_dates else "import math\n\n",
        f"def predict({', '.join(names[i] for i in inputs)}):",
    ]
    for column, name in ((table[i], name) for i, name in names.items()):
        if column.id in formulas:
            lines.append(f"    {name} = {formulas[column.id]}")
        if column.id in fit.design.basis.levels:
            keys = fit.design.basis.levels[column.id]
            levels = [column.name_of(key) if column.kind is Kind.TEXT else key for key in keys]
            lines += [
                f"    if {name} not in {levels!r}:",
                f'        raise ValueError(f"unknown level {{{name}!r}}")',
            ]
        elif column.id in inputs and (unit := counted_in(column)):
            lines.append(f"    # {name} counts {unit}.")
    if unit := counted_in(fit.table[fit.formula.response.column]):
        lines.append(f"    # The result counts {unit}.")
    lines += ["    value = (", *(f"        {term}" for term in language.terms()), "    )"]
    return "\n".join([*lines, f"    return {language.in_data_units('value')}", ""])
