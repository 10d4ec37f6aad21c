"""This is the description in a project, field by field.

This is the format: a change here needs a migration.
"""

from __future__ import annotations

from typing import Annotated, Literal

from msgspec import Meta, Struct

from ...base import limits
from ...data.column import Kind, Layer, Notation

VERSION = 3

Id = Annotated[int, Meta(ge=0, lt=2**31)]
Slot = Annotated[int, Meta(ge=0, le=limits.ROWS.most)]
Line = Annotated[int, Meta(ge=0, lt=2**53)]
TableIndex = Annotated[int, Meta(ge=0)]
Positive = Annotated[float, Meta(gt=0)]
Power = Annotated[float, Meta(gt=-limits.DEGREE.most - 1, lt=limits.DEGREE.most + 1)]


class Part(Struct, frozen=True, forbid_unknown_fields=True):
    pass


class Column(Part, frozen=True):
    id: Id
    name: str
    kind: Kind
    notation: Notation
    value_labels: tuple[tuple[float, str], ...]
    from_file: bool
    layers: tuple[Layer, ...]
    formula: str | None
    missing_codes: tuple[str, ...]
    renamed_levels: tuple[tuple[str, str], ...]
    name_in_file: str
    zone: Annotated[int, Meta(gt=-400_000, lt=400_000)]
    decimals: Annotated[int, Meta(ge=0, le=15)] | None


class Table(Part, frozen=True):
    folder: str
    size: Slot
    runs: tuple[tuple[Slot, Slot], ...]
    measured: bool
    retired_ids: Id
    columns: tuple[Column, ...]


class Variable(Part, frozen=True):
    column: Id
    power: Power | Literal["log10"]


class Category(Part, frozen=True):
    column: Id
    reference: float | None


class Condition(Part, frozen=True, tag="formula"):
    formula: str


class LevelFilter(Part, frozen=True, tag="levels"):
    """Earlier formats had this and the range. Writing them as formulas takes the table's labels."""

    column: Id
    levels: tuple[float, ...]
    whole_days: bool


class RangeFilter(Part, frozen=True, tag="range"):
    column: Id
    low: float | None
    high: float | None
    whole_days: bool


class Method(Part, frozen=True):
    key: str
    settings: dict[str, float | None]


class Curve(Part, frozen=True):
    key: str
    formula: str
    """The predictors are [1], [2] and so on."""
    starts: dict[str, float]
    fixed: dict[str, float]


class Derived(Part, frozen=True):
    name: str
    formula: str


class ClassicalErrors(Part, frozen=True, tag="classical"):
    pass


class RobustErrors(Part, frozen=True, tag="robust"):
    kind: Literal["HC0", "HC1", "HC2", "HC3"]


class ClusterErrors(Part, frozen=True, tag="cluster"):
    column: Id


class NeweyWestErrors(Part, frozen=True, tag="newey-west"):
    lag: Annotated[int, Meta(ge=0, le=limits.LAG.most)] | None


class BootstrapErrors(Part, frozen=True, tag="bootstrap"):
    resamples: Annotated[int, Meta(ge=2, le=limits.RESAMPLES.most)]
    column: Id | None


Errors = ClassicalErrors | RobustErrors | ClusterErrors | NeweyWestErrors | BootstrapErrors
Terms = tuple[Annotated[tuple[Variable, ...], Meta(min_length=1)], ...]


class Selection(Part, frozen=True):
    candidates: Terms
    search: Literal["best", "stepwise"]
    criterion: Literal["bic", "aic"]
    size: Id | None


class Model(Part, frozen=True):
    response: Variable | None
    terms: Terms
    intercept: bool
    categories: tuple[Category, ...]
    weights: Variable | None
    sds: tuple[tuple[Id, Id], ...]
    scales_errors: bool
    curve: Curve | None
    filters: tuple[Condition | LevelFilter | RangeFilter, ...]
    per: Literal["year", "month", "week", "day", "hour", "minute", "second"] | None
    method: Method
    errors: Errors
    level: Annotated[float, Meta(gt=0, lt=1)]
    by: Id | None
    selection: Selection | None
    seed: Annotated[int, Meta(ge=0, le=limits.SEED.most)]
    folds: Annotated[int, Meta(ge=2, le=limits.ROWS.most)]


class Kept(Part, frozen=True):
    name: str
    model: Model


class Note(Part, frozen=True):
    key: str
    fields: dict[str, str | int]
    column: Id | None


class ReadOptions(Part, frozen=True):
    encoding: str | None = None
    delimiter: str | None = None
    decimal: Literal[".", ","] | None = None
    date_order: Literal["dmy", "mdy", "ymd"] | None = None
    header_row: Line | None = None
    first_row: Line | None = None
    last_row: Line | None = None
    sheet: str | None = None
    transpose: bool = False
    missing: tuple[str, ...] = ()
    mixed_units: Literal["commonest", "ignore"] | None = None
    times: Literal["running", "daily"] | None = None


class Source(Part, frozen=True):
    origin: Literal["typed", "file", "pasted", "sample"]
    key: str
    options: ReadOptions
    notes: tuple[Note, ...]
    guessed: bool
    date_order: Literal["dmy", "mdy", "ymd"] | None
    stacked: tuple[str, ...]


class SideTable(Part, frozen=True):
    name: str
    table: TableIndex
    notes: tuple[Note, ...]


class Pinned(Part, frozen=True):
    table: TableIndex
    model: Model


class Scoring(Part, frozen=True):
    held_out_share: Annotated[float, Meta(ge=0, lt=1)]
    held_out_last: bool
    test: SideTable | None


class Unknown(Part, frozen=True):
    name: str
    readings: tuple[float, ...]
    dilution: Positive
    weight: Positive | None


class AxisLook(Part, frozen=True):
    name: str
    title: str | None
    log: bool
    low: float | None
    high: float | None


Colour = Annotated[str, Meta(pattern="^(#[0-9a-f]{6})?$")]
Millimetres = Annotated[float, Meta(ge=40, le=999)]
Percent = Annotated[int, Meta(ge=25, le=400)]
Place = Literal["auto", "top-left", "top-right", "bottom-left", "bottom-right", "above", "right", "none"]


class FigureStyle(Part, frozen=True):
    width: Millimetres
    height: Millimetres
    dpi: Annotated[float, Meta(ge=30, le=1200)]
    title: str
    font: str
    text_size: Annotated[int, Meta(ge=5, le=36)] | None
    palette: Literal["bright", "muted", "black-and-white"]
    point_colour: Colour
    line_colour: Colour
    marker: Literal["circle", "triangle", "square", "diamond"]
    open_markers: bool
    marker_size: Percent
    line_width: Percent
    grid: bool
    legend: Place
    equation_place: Place
    equation: bool
    r_squared: bool
    slope_error: bool
    residual_marks: bool
    residual_strip: bool
    confidence_band: bool
    prediction_band: bool


class View(Part, frozen=True):
    axis: Id | None
    group: Id | None
    confidence_band: bool
    prediction_band: bool
    row_figures: tuple[Literal["leverage", "studentised", "cooks_distance"], ...]
    locked: bool
    hide_fit: bool
    own_line: tuple[float, float] | None
    tab: Literal["fit", "diagnostics", "plane", "explore", "learn"]
    panel: Literal["residuals", "statistics", "predict", "calibrate", "score", "compare", "select"]
    diagnostics: tuple[str, ...]
    extent: tuple[float, float, float, float] | None
    means: bool
    fan: bool
    linearised: bool
    axes: tuple[AxisLook, ...]
    figure: FigureStyle | None


class Project(Part, frozen=True):
    format: Literal["slopewise"]
    version: int
    tables: tuple[Table, ...]
    data: TableIndex
    model: Model
    source: Source
    scoring: Scoring
    new_rows: SideTable | None
    unknowns: tuple[Unknown, ...]
    limit_sd: Literal["residual", "intercept", "blanks"]
    derived: Annotated[tuple[Derived, ...], Meta(max_length=limits.DERIVED.most)]
    pinned: Pinned | None
    kept: tuple[Kept, ...]
    view: View


def require(condition: bool) -> None:
    """Check what types and ranges cannot: that the parts of a project agree."""
    if not condition:
        raise ValueError("inconsistent parts")
