"""These read what a person types into one cell."""

import math
import re
import unicodedata
from datetime import UTC, date, datetime
from decimal import Decimal

from ..base.errors import InputError
from ..base.formatting import SECONDS_PER_DAY
from ..base.messages import tr
from .column import Cells, Column, Kind, Notation

_NUMBER = re.compile(r"[+-]?([0-9]+[.,]?[0-9]*|[.,][0-9]+)([eE][+-]?[0-9]+)?")
_DURATION = re.compile(r"(-?)([0-9]{1,9}):([0-5]?[0-9])(?::([0-5]?[0-9](?:[.][0-9]+)?))?")
_THOUSANDS_OR_DECIMAL = re.compile(r"[+-]?[1-9][0-9]{0,2},[0-9]{3}")


def typed_number(text: str) -> float:
    plain = re.sub("[０-９．，＋－％]", lambda m: unicodedata.normalize("NFKC", m[0]), text)
    plain = plain.replace("−", "-").strip()
    if plain.endswith("%") and _NUMBER.fullmatch(number := plain[:-1].strip()):
        return float(Decimal(repr(typed_number(number))).scaleb(-2))
    if _THOUSANDS_OR_DECIMAL.fullmatch(plain):
        whole, decimal = plain.replace(",", ""), plain.replace(",", ".")
        raise InputError(
            tr(
                "“{text}” could be {whole} or {decimal}: type one of those.",
                text=text,
                whole=whole,
                decimal=decimal,
            )
        )
    if not _NUMBER.fullmatch(plain):
        raise InputError(tr("“{text}” is not a number.", text=text))
    if math.isinf(value := float(plain.replace(",", "."))):
        raise InputError(tr("“{text}” is too large a number.", text=text))
    return value


def typed_date(text: str) -> float:
    try:
        moment = datetime.fromisoformat(unicodedata.normalize("NFKC", text).strip())
    except ValueError:
        raise InputError(tr("“{text}” is not a date such as 2024-01-31 14:30.", text=text)) from None
    return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp() / SECONDS_PER_DAY


def typed_value(column: Column, text: str) -> float:
    """Return the value for a column that is not text, or NaN for a blank."""
    if not (text := text.strip()):
        return math.nan
    for value, label in column.value_labels.items():
        if label.casefold() == text.casefold():
            return value
    if column.notation is Notation.DURATION and (parts := _DURATION.fullmatch(text)):
        seconds = int(parts[2]) * 3600 + int(parts[3]) * 60 + float(parts[4] or 0)
        return -seconds if parts[1] else seconds
    return typed_date(text) if column.kind is Kind.DATE else typed_number(text)


def is_whole_day(column: Column, text: str) -> bool:
    """Tell whether the text names a day, and not a moment in it."""
    try:
        return column.kind is Kind.DATE and bool(
            date.fromisoformat(unicodedata.normalize("NFKC", text).strip())
        )
    except ValueError:
        return False


def check_typed(column: Column, text: str) -> None:
    """Refuse text that `typed_cell` would refuse."""
    if column.kind is not Kind.TEXT:
        typed_value(column, text)


def typed_cell(column: Column, text: str) -> Cells:
    if column.kind is Kind.TEXT:
        return column.text_cells([text.strip()])
    return Cells(typed_value(column, text))
