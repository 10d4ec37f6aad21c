"""Input beyond these sizes is refused at once, before it can exhaust the machine."""

from dataclasses import dataclass

from .errors import InputError
from .messages import tr


@dataclass(frozen=True)
class Limit:
    most: int
    refusal: str

    def check(self, count: int, **fields: object) -> None:
        if count > self.most:
            raise InputError(self.refusal.format(most=self.most, **fields))


ROWS = Limit(50_000_000, tr("The table is past the limit of {most:,} rows."))
COLUMNS = Limit(20_000, tr("The table is past the limit of {most:,} columns."))
CELLS = Limit(500_000_000, tr("The table is past the limit of {most:,} cells."))
COEFFICIENTS = Limit(500, tr("The model is past the limit of {most:,} coefficients."))
DEGREE = Limit(12, tr("“{term}” is past the limit of {most} for the degree."))
LEVELS = Limit(
    200, tr("“{name}”, which looks like an ID, is past the limit of {most:,} levels in a category.")
)
UNKNOWNS = Limit(10_000, tr("The paste is past the limit of {most:,} unknowns."))
FOLDS = Limit(1000, tr("Cross-validation is past the limit of {most:,} folds."))
RESAMPLES = Limit(100_000, tr("The bootstrap is past the limit of {most:,} resamples."))
LAG = Limit(10_000, tr("The lag is past the limit of {most:,} rows."))
SUBSET_TERMS = Limit(30, tr("Best subsets stop at {most} terms; search stepwise, or use the lasso."))
SEED = Limit(2**53, tr("--seed is past the limit of {most:,} for the seed."))
FORMULA_LENGTH = Limit(20_000, tr("The formula is past the limit of {most:,} characters."))
FORMULA_DEPTH = Limit(40, tr("The formula is past the limit of {most} levels of brackets."))
FORMULA_STEPS = Limit(120, tr("The formula is past the limit of {most} steps that build on one another."))
PARAMETERS = Limit(30, tr("The curve is past the limit of {most} parameters."))
DERIVED = Limit(20, tr("That is past the limit of {most} derived values."))
PERIODS = Limit(100_000, tr("The forecast is past the limit of {most:,} periods."))
UNPACKED_BYTES = Limit(8_000_000_000, tr("The file is past the limit of {most:,} bytes when unpacked."))


def check_table(rows: int, columns: int) -> None:
    ROWS.check(rows)
    COLUMNS.check(columns)
    CELLS.check(rows * columns)
