"""The fitted model as a Python function and as a spreadsheet formula, with every digit."""

import keyword
import math
import re
import unicodedata
from collections import Counter
from collections.abc import Callable

from ...data.column import Column, Kind
from ...formatting import exact
from ...regression.equation import needed_digits
from ...regression.fit import Fit
from ...regression.spec import LOG, Variable
from ...reports.summary import account

_SPREADSHEET_EPOCH = 25569
_HARMLESS_DIGITS = 5


def identifiers(names: list[str], reserved: Callable[[str], bool], alphabet: str = r"\w") -> list[str]:
    """Distinct names for code, as close to the columns' own as is safe."""
    found: list[str] = []
    for name in names:
        word = re.sub(f"[^{alphabet}]+", "_", unicodedata.normalize("NFKC", name)).strip("_")
        word = word if word.isidentifier() else f"x_{word}" if f"x_{word}".isidentifier() else "x"
        while reserved(word) or word in found:
            word += "_"
        found.append(word)
    return found


class _Language:
    power = "**"
    log, exp = "math.log", "math.exp"

    def __init__(self, fit: Fit, symbols: dict[int, str]) -> None:
        self.fit = fit
        self.symbols = symbols

    def is_level(self, column: Column, level: float) -> str:
        name = repr(column.name_of(level)) if column.kind is Kind.TEXT else exact(level)
        return f"({self.symbols[column.id]} == {name})"

    def _variable(self, variable: Variable, centre: float) -> str:
        text = self.symbols[variable.column]
        if variable.power == LOG:
            text = f"{self.log}({text})"
        elif variable.power != 1:
            text = f"({text}{self.power}({exact(variable.power)}))"
        return f"({text} {'-' if centre > 0 else '+'} {exact(abs(centre))})" if centre else text

    def terms(self) -> list[str]:
        """Where the plain form would cancel, as with timestamps, variables stay centred."""
        fit, basis = self.fit, self.fit.basis
        centred = needed_digits(fit) > _HARMLESS_DIGITS
        estimates = (fit.in_user_units(fit.solution.coefficients.high) if centred else fit.estimates).tolist()
        estimates[0] += basis.response_scale.centre * centred
        terms = []
        for regressor, estimate in zip(basis.regressors, estimates, strict=True):
            factors = [exact(abs(estimate))]
            for (variable, level), times in Counter(regressor.factors).items():
                if level is not None:
                    factors.append(self.is_level(fit.table[variable.column], level))
                else:
                    base = self._variable(variable, basis.scales[variable].centre * centred)
                    factors.append(base if times == 1 else f"{base}{self.power}{times}")
            if not math.isnan(estimate):
                terms.append(f"{'-' if estimate < 0 else '+'} {' * '.join(factors)}")
        # In a spreadsheet a leading minus binds tighter than a power, but only a number follows it.
        return [
            terms[0].replace("+ ", "", 1) if terms[0][0] == "+" else terms[0].replace("- ", "-", 1),
            *terms[1:],
        ]

    def in_data_units(self, value: str) -> str:
        power = self.fit.formula.response.power
        if power in (1, LOG, -1):
            return {1: value, LOG: f"{self.exp}({value})", -1: f"1 / ({value})"}[power]
        return self.root(value, power)

    def root(self, value: str, power: float) -> str:
        if power % 2 == 1:
            return f"math.copysign(abs({value}) ** (1 / {exact(power)}), {value})"
        return f"{value} ** (1 / {exact(power)}) if {value} >= 0 else math.nan"


class _Spreadsheet(_Language):
    power = "^"
    log, exp = "LN", "EXP"

    def is_level(self, column: Column, level: float) -> str:
        if column.kind is not Kind.TEXT:
            return f"({self.symbols[column.id]}={exact(level)})"
        quoted = column.name_of(level).replace('"', '""')
        return f'EXACT({self.symbols[column.id]},"{quoted}")'

    def root(self, value: str, power: float) -> str:
        if power % 2 == 1:
            return f"SIGN({value}) * ABS({value})^(1/{exact(power)})"
        return f"IF({value}<0,NA(),({value})^(1/{exact(power)}))"


def _letters(position: int) -> str:
    return (_letters(position // 26 - 1) if position >= 26 else "") + chr(ord("A") + position % 26)


def spreadsheet_formula(fit: Fit) -> str:
    """For row 2 of a sheet that has the data's columns in their places."""
    symbols = {
        column.id: f"({_letters(i)}2-{_SPREADSHEET_EPOCH})" if column.kind is Kind.DATE else f"{_letters(i)}2"
        for i, column in enumerate(fit.table.columns)
    }
    language = _Spreadsheet(fit, symbols)
    text = language.in_data_units(" ".join(language.terms()))
    if fit.table[fit.formula.response.column].kind is Kind.DATE:
        text = f"{_SPREADSHEET_EPOCH} + ({text})"
    for column, levels in fit.basis.levels.items():
        known = ",".join(language.is_level(fit.table[column], level) for level in levels)
        text = f"IF(OR({known}),{text},NA())"
    return f"={text}"


def python_function(fit: Fit) -> str:
    columns = [fit.table[i] for i in fit.formula.predictor_columns]
    taken = ("math", "value", "abs", "ValueError")
    names = identifiers([c.name for c in columns], lambda word: keyword.iskeyword(word) or word in taken)
    language = _Language(fit, {column.id: name for column, name in zip(columns, names, strict=True)})
    lines = [
        f"# Predicts {fit.table[fit.formula.response.column].name!r}. Fitted by Slopewise.",
        f"# {account(fit)!r}",
        "import math\n\n",
        f"def predict({', '.join(names)}):",
    ]
    for column, name in zip(columns, names, strict=True):
        if column.id in fit.basis.levels:
            keys = fit.basis.levels[column.id]
            levels = [column.name_of(key) if column.kind is Kind.TEXT else key for key in keys]
            lines += [
                f"    if {name} not in {levels!r}:",
                f'        raise ValueError(f"unknown level {{{name}!r}}")',
            ]
        elif column.kind is Kind.DATE:
            lines.append(f"    # {name} counts days since 1970-01-01.")
    lines += ["    value = (", *(f"        {term}" for term in language.terms()), "    )"]
    return "\n".join([*lines, f"    return {language.in_data_units('value')}", ""])
