"""Sizes beyond which input is refused at once, before it can exhaust the machine."""

from dataclasses import dataclass

from .errors import InputError


@dataclass(frozen=True)
class Limit:
    most: int
    of: str

    def check(self, count: int, subject: str) -> None:
        if count > self.most:
            raise InputError(f"{subject} is past the limit of {self.most:,} {self.of}.")


ROWS = Limit(50_000_000, "rows")
COLUMNS = Limit(20_000, "columns")
CELLS = Limit(500_000_000, "cells")
COEFFICIENTS = Limit(500, "coefficients")
DEGREE = Limit(12, "for the degree")
LEVELS = Limit(200, "levels in a category")
UNKNOWNS = Limit(10_000, "unknowns")
FOLDS = Limit(1000, "folds")
SEED = Limit(2**53, "for the seed")
UNPACKED_BYTES = Limit(8_000_000_000, "bytes when unpacked")


def check_table(rows: int, columns: int) -> None:
    ROWS.check(rows, "The table")
    COLUMNS.check(columns, "The table")
    CELLS.check(rows * columns, "The table")
