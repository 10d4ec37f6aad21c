"""What a person types into one cell."""

import math
import re
import unicodedata
from datetime import UTC, datetime

from ..errors import InputError
from ..formatting import SECONDS_PER_DAY
from .column import Cells, Column, Kind

_NUMBER = re.compile(r"[+-]?([0-9]+[.,]?[0-9]*|[.,][0-9]+)([eE][+-]?[0-9]+)?")
_THOUSANDS_OR_DECIMAL = re.compile(r"[+-]?[1-9][0-9]{0,2},[0-9]{3}")


def typed_number(text: str) -> float:
    plain = re.sub("[０-９．，＋－]", lambda m: unicodedata.normalize("NFKC", m[0]), text)
    plain = plain.replace("−", "-").strip()
    if _THOUSANDS_OR_DECIMAL.fullmatch(plain):
        whole, decimal = plain.replace(",", ""), plain.replace(",", ".")
        raise InputError(f"“{text}” could be {whole} or {decimal}: type one of those.")
    if not _NUMBER.fullmatch(plain):
        raise InputError(f"“{text}” is not a number.")
    if math.isinf(value := float(plain.replace(",", "."))):
        raise InputError(f"“{text}” is too large a number.")
    return value


def typed_date(text: str) -> float:
    try:
        moment = datetime.fromisoformat(unicodedata.normalize("NFKC", text).strip())
    except ValueError:
        raise InputError(f"“{text}” is not a date such as 2024-01-31 14:30.") from None
    return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp() / SECONDS_PER_DAY


def typed_value(kind: Kind, text: str) -> float:
    """A number or a date; NaN for a blank."""
    if not text.strip():
        return math.nan
    return typed_date(text) if kind is Kind.DATE else typed_number(text)


def typed_cell(column: Column, text: str) -> Cells:
    if column.kind is Kind.TEXT:
        return column.text_cells([text.strip()])
    return Cells(typed_value(column.kind, text))
