"""This writes the model as a formula for a spreadsheet, which has its own dates, times and truth."""

from ...base.errors import InputError
from ...base.formatting import SECONDS_PER_DAY, exact
from ...base.messages import tr
from ...data import computed
from ...data.column import Column, Kind, Notation
from ...design.terms import Variable
from ...formulas.functions import Binding
from ...formulas.write import Writer
from ...methods.model import Model
from .expression import Language

_EPOCH = '"1970-01-01"'
"""As text it suits both of Excel's date systems, and needs no function, whose name may be translated."""
_MOST_CHARACTERS = 8192
_LONGEST_TEXT = 255
_SAME_MOMENT = 1e-8
"""This is in days. A time that has been through a spreadsheet's fractions is rarely the very same double."""


class _Spreadsheet(Language):
    power = "^"
    log, log10, exp = "LN", "LOG10", "EXP"

    def __init__(self, fit: Model, decimal: str) -> None:
        self._decimal, self._separator = decimal, ";" if decimal == "," else ","
        self.cells = {column.id: f"{_letters(i)}2" for i, column in enumerate(fit.table.columns)}
        self.fit = fit
        self.inputs, self._steps = computed.steps_to(fit.table, fit.formula.predictor_columns)
        super().__init__(fit, {i: self._value(fit.table[i]) for i in self.inputs})
        self.write = Writer(self._operand, "sheet", self.number, _quoted, self._separator)
        for column in (fit.table[i] for i in self._steps):
            assert column.formula
            as_number = "*1" if column.notation is Notation.BOOLEAN else ""
            self.symbols[column.id] = _short_enough(
                f"({self.write(column.formula, Binding.ATOM)}{as_number})"
            )

    def _shows_labels(self, column: Column) -> bool:
        is_labelled = bool(column.value_labels) and column.notation is not Notation.BOOLEAN
        return is_labelled and column.id not in self._steps

    def _operand(self, column_id: int) -> str:
        """Return a column as a formula takes it, which for a labelled value is its number."""
        column, symbol = self.fit.table[column_id], self.symbols[column_id]
        if not self._shows_labels(column):
            return symbol
        for value, label in column.value_labels.items():
            is_label = self.call("EXACT", self.cells[column_id], _quoted(label))
            symbol = self.call("IF", is_label, self.number(value), symbol)
        return symbol

    def call(self, function: str, *arguments: object) -> str:
        return f"{function}({self._separator.join(map(str, arguments))})"

    def number(self, value: float) -> str:
        return exact(value).upper().replace(".", self._decimal)

    def _value(self, column: Column) -> str:
        """Return the cell's value in the fit's units, from the source's sheet or from exported data."""
        cell, call = self.cells[column.id], self.call
        if column.notation is Notation.BOOLEAN:
            is_true = call("EXACT", f"UPPER({cell})", _quoted(column.name_of(1).upper()))
            return f"({call('IF', f'ISTEXT({cell})', is_true, cell)}*1)"
        if column.notation is Notation.DURATION:
            return f"({self._days_running(column)}*{SECONDS_PER_DAY})"
        if column.notation is Notation.COMPACT_DATE:
            digits = f'{cell}&{call("IF", f"LEN({cell})=6", _quoted("01"), _quoted(""))}&"000000"'
            year, *rest = (call("MID", digits, start, length) for start, length in _DIGIT_PLACES)
            moment = f"{call('DATE', year, *rest[:2])}+{call('TIME', *rest[2:])}"
            cell = call("IF", f"{cell}>180000", moment, cell)
        elif column.notation is Notation.DOTTED_MONTH:
            month = call("DATE", call("ROUND", f"{call('MOD', cell, 1)}*10000", 0), f"INT({cell})", 1)
            cell = call("IF", f"{cell}<13", month, cell)
        return f"({cell}-{_EPOCH})" if column.kind is Kind.DATE else cell

    def _days_running(self, column: Column) -> str:
        """In a log of less than a day, a time before its start is one after midnight."""
        cell, (low, high, *_) = (
            self.cells[column.id],
            self.fit.survey.spreads.get(Variable(column.id), (0, 0)),
        )
        if low < SECONDS_PER_DAY <= high < low + SECONDS_PER_DAY:
            turn = self.number((low + high - SECONDS_PER_DAY) / 2 / SECONDS_PER_DAY)
            return f"({cell}+({cell}*1<{turn}))"
        return cell

    def is_level(self, column: Column, level: float) -> str:
        symbol = self.symbols[column.id]
        if column.kind is Kind.TEXT or self._shows_labels(column):
            return self.call("EXACT", symbol, _quoted(column.name_of(level)))
        if column.kind is Kind.DATE or column.notation is Notation.DURATION:
            within = _SAME_MOMENT * (1 if column.kind is Kind.DATE else SECONDS_PER_DAY)
            return f"(ABS({symbol}-({self.number(level)}))<{self.number(within)})"
        return f"({symbol}={self.number(level)})"

    def only_if(self, condition: str, value: str) -> str:
        return self.call("IF", condition, value, 0)

    def root(self, value: str, power: float) -> str:
        if power % 2 == 1:
            return f"SIGN({value}) * ABS({value})^(1/{self.number(power)})"
        return self.call("IF", f"{value}<0", "NA()", f"({value})^(1/{self.number(power)})")


_DIGIT_PLACES = ((1, 4), (5, 2), (7, 2), (9, 2), (11, 2), (13, 2))


def _quoted(text: str) -> str:
    pieces = (
        text[start : start + _LONGEST_TEXT // 2] for start in range(0, len(text) or 1, _LONGEST_TEXT // 2)
    )
    return "&".join('"' + piece.replace('"', '""') + '"' for piece in pieces)


def _letters(position: int) -> str:
    return (_letters(position // 26 - 1) if position >= 26 else "") + chr(ord("A") + position % 26)


def spreadsheet_formula(fit: Model, decimal: str = ".") -> str:
    """Write it for row 2 of a sheet that has the data's columns in their places."""
    language, response = _Spreadsheet(fit, decimal), fit.table[fit.formula.response.column]
    text = f"({language.in_data_units(' '.join(language.terms()))})"
    if response.kind is Kind.DATE:
        text = f"({_EPOCH} + {text})"
    elif response.notation is Notation.DURATION:
        text = f"{text}/{SECONDS_PER_DAY}"
    # A blank would count as 0. Dividing by FALSE gives an error instead, and takes no function.
    text += "".join(f'/({language.cells[i]}<>"")' for i in language.inputs)
    for column, levels in fit.design.basis.levels.items():
        known = language.call("OR", *(language.is_level(fit.table[column], level) for level in levels))
        text = language.call("IF", known, text, "NA()")
    return f"={_short_enough(text)}"


def _short_enough(text: str) -> str:
    if len(text) >= _MOST_CHARACTERS:
        raise InputError(
            tr(
                "This model's formula is past Excel's limit of {most:,} characters; "
                "export predictions or Python.",
                most=_MOST_CHARACTERS,
            )
        )
    return text
