"""Columns are matched by name, between tables and in what users type."""

import unicodedata
from collections.abc import Container

from .column import Column
from .table import Table


def match_name(table: Table, name: str) -> Column | None:
    """Return the column of this name; failing that, the only one that differs in case or spacing."""

    def folded(text: str) -> str:
        return " ".join(unicodedata.normalize("NFKC", text).casefold().split())

    if exact := table.named(name):
        return exact
    alike = [column for column in table.columns if folded(column.name) == folded(name)]
    return alike[0] if len(alike) == 1 else None


def namesake(table: Table, known: Column) -> Column | None:
    """Find a column in other data, by the name that it had in its file or else by its present one."""
    first = known.cleaning.name_in_file
    return (first and match_name(table, first)) or match_name(table, known.name)


def made_distinct(name: str, taken: Container[str]) -> str:
    while name in taken:
        name += "_"
    return name
