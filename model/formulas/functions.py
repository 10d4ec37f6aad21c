"""Each operator and function is listed here, with what it computes and how other languages write it."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import IntEnum
from functools import partial, reduce
from typing import Any

import numpy as np

from ..base.arrays import Floats
from . import calendar
from .tree import Type


class Binding(IntEnum):
    """An operator of a higher binding takes its operands first."""

    OR = 1
    AND = 2
    NOT = 3
    COMPARISON = 4
    SUM = 5
    PRODUCT = 6
    SIGN = 7
    POWER = 8
    ATOM = 9


@dataclass(frozen=True)
class Function:
    compute: Callable[..., Any]
    python: str
    r: str
    sheet: str
    """In these patterns {0} is the first argument, and {all} is all of them. Operators have only a symbol."""
    arguments: tuple[int, int] = (1, 1)
    """These are the fewest and the most."""
    takes: Type = Type.NUMBER
    gives: Type | None = Type.NUMBER
    """None stands for the type of the arguments."""
    binding: Binding = Binding.ATOM
    heals_gaps: bool = False
    """numpy can give a number for a gap here, as in 1^x or x > 0, so gaps have to be put back."""


def _rounded(values: Floats, places: Floats | float = 0) -> Floats:
    """Round halves away from 0, as spreadsheets do. A hair is added, as 1.005 is stored a little below."""
    unit = 10.0**places
    sizes = np.abs(values) * unit
    return np.where(
        sizes < 1e14, np.copysign(np.floor(sizes * (1 + 4e-16) + 0.5) / unit, values) + 0.0, values + 0 * unit
    )


def _folded(pair: Callable[..., Any]) -> Callable[..., Any]:
    return lambda *values: reduce(pair, values)


def _plain(compute: Callable[..., Any], name: str, sheet: str = "") -> Function:
    return Function(compute, f"math.{name}({{0}})", f"{name}({{0}})", sheet or f"{name.upper()}({{0}})")


def _operator(compute: Callable[..., Any], symbol: str, binding: Binding) -> Function:
    return Function(compute, symbol, symbol, symbol, (2, 2), binding=binding)


def _of_date(compute: Callable[..., Any], python: str, r: str, sheet: str) -> Function:
    return Function(
        compute,
        f"(datetime(1970, 1, 1) + timedelta(milliseconds=round(({{0}}) * 86400000))).{python}",
        f'(as.POSIXlt(round(({{0}}) * 86400, 3), origin = "1970-01-01", tz = "UTC")${r})',
        sheet.replace("@", '{0} + "1970-01-01"'),
        takes=Type.DATE,
    )


_MANY = 1000
_comparison = partial(
    Function, arguments=(2, 2), gives=Type.TRUTH, binding=Binding.COMPARISON, heals_gaps=True
)
_logic = partial(Function, takes=Type.TRUTH, gives=Type.TRUTH)

FUNCTIONS = {
    "+": _operator(np.add, "+", Binding.SUM),
    "-": _operator(np.subtract, "-", Binding.SUM),
    "*": _operator(np.multiply, "*", Binding.PRODUCT),
    "/": _operator(np.divide, "/", Binding.PRODUCT),
    "^": Function(np.power, "**", "^", "^", (2, 2), binding=Binding.POWER, heals_gaps=True),
    "negative": Function(np.negative, "-", "-", "(-({0}))", binding=Binding.SIGN),
    "=": _comparison(np.equal, "==", "==", "="),
    "!=": _comparison(np.not_equal, "!=", "!=", "<>"),
    "<": _comparison(np.less, "<", "<", "<"),
    "<=": _comparison(np.less_equal, "<=", "<=", "<="),
    ">": _comparison(np.greater, ">", ">", ">"),
    ">=": _comparison(np.greater_equal, ">=", ">=", ">="),
    "and": _logic(_folded(np.minimum), "and", "&", "AND({all})", (2, _MANY), binding=Binding.AND),
    "or": _logic(_folded(np.maximum), "or", "|", "OR({all})", (2, _MANY), binding=Binding.OR),
    "not": _logic(lambda truth: 1 - truth, "not ", "!", "NOT({0})", binding=Binding.NOT),
    "exp": _plain(np.exp, "exp"),
    "ln": _plain(np.log, "log", "LN({0})"),
    "log": _plain(np.log, "log", "LN({0})"),
    "log10": _plain(np.log10, "log10"),
    "log2": _plain(np.log2, "log2", "LOG({0}, 2)"),
    "sqrt": _plain(np.sqrt, "sqrt"),
    "abs": Function(np.abs, "abs({0})", "abs({0})", "ABS({0})"),
    "sin": _plain(np.sin, "sin"),
    "cos": _plain(np.cos, "cos"),
    "tan": _plain(np.tan, "tan"),
    "asin": _plain(np.arcsin, "asin"),
    "acos": _plain(np.arccos, "acos"),
    "atan": _plain(np.arctan, "atan"),
    "min": Function(_folded(np.minimum), "min({all})", "pmin({all})", "MIN({all})", (2, _MANY), gives=None),
    "max": Function(_folded(np.maximum), "max({all})", "pmax({all})", "MAX({all})", (2, _MANY), gives=None),
    "round": Function(
        _rounded,
        "(lambda v, n=0: math.copysign(math.floor(abs(v) * 10**n * (1 + 4e-16) + 0.5) / 10**n, v))({all})",
        "(function(v, n = 0) sign(v) * floor(abs(v) * 10^n * (1 + 4e-16) + 0.5) / 10^n)({all})",
        "ROUND({all})",
        (1, 2),
    ),
    "if": Function(
        lambda truth, yes, no: np.where(truth == 1, yes, np.where(truth == 0, no, np.nan)),
        "(({1}) if ({0}) else ({2}))",
        "ifelse({all})",
        "IF({all})",
        (3, 3),
        gives=None,
    ),
    "year": _of_date(calendar.year, "year", "year + 1900", "YEAR(@)"),
    "month": _of_date(calendar.month, "month", "mon + 1", "MONTH(@)"),
    "weekday": _of_date(calendar.weekday, "isoweekday()", "wday %% -7 + 7", "WEEKDAY(@, 2)"),
    "hour": _of_date(calendar.hour, "hour", "hour", "HOUR(@ + 1E-8)"),
    "date": Function(
        calendar.date,
        "(datetime(*map(int, ({all}))) - datetime(1970, 1, 1)).days",
        "(as.numeric(ISOdate({all}, 0)) / 86400)",
        '(DATE({all}) - "1970-01-01")',
        (3, 3),
        gives=Type.DATE,
    ),
    # A date that is compared with a day, such as "2024-01-31", loses its time. Users never write this.
    "day of": Function(calendar.day_of, "math.floor({0})", "floor({0})", "INT({0})", gives=Type.DATE),
}
SUMMARIES = ("mean", "sd")
NAMES = (*(n for n, f in FUNCTIONS.items() if n.isalnum() and f.binding is Binding.ATOM), *SUMMARIES, "lag")
"""These are the functions that users can write."""
