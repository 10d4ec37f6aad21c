"""What the reader is told, and what it reports."""

from dataclasses import dataclass, field

from ..data.table import Table
from .notes import Note

SPACES = " "
"""As a delimiter: any run of spaces and tabs."""
DELIMITERS = {",": "comma", ";": "semicolon", "\t": "tab", "|": "bar", SPACES: "space"}
DATE_ORDERS = {"dmy": "day first", "mdy": "month first", "ymd": "year first"}
NO_HEADER = 0

STATUS_COLUMN = "slopewise_status"


@dataclass(frozen=True)
class ReadOptions:
    """None leaves the choice to the reader. Rows count the file's records, from 1."""

    encoding: str | None = None
    delimiter: str | None = None
    decimal: str | None = None
    date_order: str | None = None
    header_row: int | None = None
    first_row: int | None = None
    last_row: int | None = None
    sheet: str | None = None
    transpose: bool = False
    missing: tuple[str, ...] = ()
    """Codes such as -999 that stand for a gap."""
    mixed_units: str | None = None
    times: str | None = None
    every_row: bool = False
    """For rows to predict, where the results must line up with the file."""


@dataclass(frozen=True)
class Doubt:
    """A column that can be read in two ways, with nothing in the file to decide between them."""

    column: int
    question: str
    option: str
    """The field of `ReadOptions` that settles it."""


@dataclass(frozen=True)
class Reading:
    table: Table
    found: ReadOptions = field(default_factory=ReadOptions)
    notes: tuple[Note, ...] = ()
    doubts: tuple[Doubt, ...] = ()
    sheets: tuple[str, ...] = ()
    head: tuple[str, ...] = ()
    """The first lines, split into cells but otherwise as they stand."""
