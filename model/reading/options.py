"""These hold what the reader is told, and what it reports."""

from dataclasses import dataclass, field, replace

from ..base.messages import tr
from ..data.table import Table
from .notes import Note

SPACES = " "
"""As a delimiter, this stands for any run of spaces and tabs."""
DELIMITERS = {",": tr("comma"), ";": tr("semicolon"), "\t": tr("tab"), "|": tr("bar"), SPACES: tr("space")}
DATE_ORDERS = {"dmy": tr("day first"), "mdy": tr("month first"), "ymd": tr("year first")}
LEGACY_ENCODINGS = {
    "cp1252": "Windows-1252", "cp1250": "Windows-1250", "cp1251": "Windows-1251", "cp1254": "Windows-1254",
    "mac-roman": "Mac Roman", "gb18030": "GBK", "big5hkscs": "Big5", "cp932": "Shift JIS", "cp949": "CP949",
}  # fmt: skip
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
    """These are codes such as -999 that stand for a gap."""
    mixed_units: str | None = None
    """With "commonest", cells in other units are gaps. With "ignore", all numbers count as they stand."""
    times: str | None = None
    """Times of day are "running" on past midnight, or start again "daily"."""
    every_row: bool = False
    """Rows to predict are all kept, as the results must line up with the file."""


@dataclass(frozen=True)
class Doubt:
    """This is something that can be read in two ways, with nothing in the file to decide between them."""

    question: Note
    option: str
    """This is the field of `ReadOptions` that settles it."""


@dataclass(frozen=True)
class Reading:
    table: Table
    found: ReadOptions = field(default_factory=ReadOptions)
    notes: tuple[Note, ...] = ()
    doubts: tuple[Doubt, ...] = ()
    sheets: tuple[str, ...] = ()
    head: tuple[str, ...] = ()
    """These are the first lines, split into cells but otherwise as they stand."""

    def after(self, *notes: Note) -> "Reading":
        return replace(self, notes=(*notes, *self.notes))
