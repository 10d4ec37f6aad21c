"""Replicates that stand side by side are known by their names."""

import re

from ..data.column import Column, Kind
from ..data.table import Table
from .spec import Spec

_REPLICATE_MARK = re.compile(
    r"[\s_.#-]*(?:\([0-9]{1,2}\)|(?<![0-9])[0-9]{1,2}|(?<=[\s_.-])[A-Ha-h])(?=\s*(?:[(\[][^0-9]*)?$)"
)
_MOST_REPLICATES = 12


def likely_replicates(table: Table, spec: Spec) -> list[Column]:
    """Return the response and its fellows, if their names differ only in a number, as Rep 1 and Rep 2 do."""
    if spec.response is None or table[spec.response.column].kind is not Kind.NUMBER:
        return []

    def stem(column: Column) -> str:
        return _REPLICATE_MARK.sub("", column.name, count=1).strip().casefold()

    own = stem(table[spec.response.column])
    family = [column for column in table.columns if column.kind is Kind.NUMBER and stem(column) == own]
    is_apart = spec.terms and not {column.id for column in family} & set(spec.predictor_columns)
    is_named = own not in ("", "column", "x", "v")
    return family if 1 < len(family) <= _MOST_REPLICATES and is_apart and is_named else []
