"""`fit` is the command of that name for scripts. Its options go through the very same parser."""

from __future__ import annotations

import os
from argparse import Namespace
from collections.abc import Iterator, Mapping
from html import escape
from pathlib import Path
from typing import Any, Literal, overload

import numpy as np

from ..base.arrays import Floats
from ..base.errors import InputError, about_file
from ..base.lazy import lazy
from ..base.messages import tr
from ..cli import solving
from ..cli.arguments import script_parser
from ..cli.loading import side_table
from ..files.writing.sheets import html_table
from ..reading.options import Reading, ReadOptions
from ..reading.reader import read_table
from ..reports import summary
from ..reports.predictions import Predictor
from ..reports.record import as_record
from ..reports.results import all_sheets
from ..workspace.state import State


class _Tables:
    """Tables in memory get names that stand in for paths."""

    def __init__(self) -> None:
        self._held: dict[Path, Any] = {}

    def path_of(self, data: Any, name: str) -> Path:
        if isinstance(data, str | os.PathLike):
            return Path(data)
        self._held[path := Path(f"<{name}>")] = data
        return path

    def read(self, path: Path, options: ReadOptions) -> Reading:
        if path not in self._held:
            return read_table(path, options)
        from .frames import read_frame

        return read_frame(self._held[path], options)


class FitResult:
    """This prints as the command does, and shows as tables in a notebook."""

    def __init__(self, state: State, arguments: Namespace) -> None:
        self._state, self._arguments = state, arguments

    @lazy
    def _record(self) -> dict[str, Any]:
        return self.to_dict()

    def to_dict(self) -> dict[str, Any]:
        """Return what `--format json` writes."""
        return as_record(self._state, details=self._arguments.details)

    @property
    def coefficients(self) -> list[dict[str, Any]]:
        """Each has `term, estimate, std_error, t, p, ci_low, ci_high`."""
        return [*self._record["coefficients"]]

    @property
    def metrics(self) -> dict[str, Any]:
        return {**self._record["metrics"]}

    @overload
    def predict(self, new: Any, *, intervals: Literal[False] = False) -> Floats: ...

    @overload
    def predict(self, new: Any, *, intervals: Literal[True]) -> dict[str, Floats]: ...

    def predict(self, new: Any, *, intervals: bool = False) -> Floats | dict[str, Floats]:
        """Predict each row of a table, whose columns are matched by name. Intervals make it a dict."""
        path = (tables := _Tables()).path_of(new, "new")
        table = side_table(path, self._arguments, self._state.document, tables.read, every_row=True).table
        with about_file(path.name):
            predictor, slots = Predictor(self._state.required(), table), table.order.slots()
        return predictor.figures(slots) if intervals else predictor.at(slots).values

    def __repr__(self) -> str:
        text = solving.as_text(self._state, details=self._arguments.details)
        return "\n".join([text, *solving.notes_of(self._state)]).rstrip()

    def _repr_html_(self) -> str:
        def lines(texts: Any) -> str:
            return f"<p>{'<br>'.join(map(escape, texts))}</p>"

        fit = self._state.required().fit
        parts = [lines([*fit.equations(), summary.account(fit)])]
        for sheet in all_sheets(self._state, details=self._arguments.details):
            parts += [
                f"<h4>{escape(sheet.title)}</h4>",
                html_table(sheet) if sheet.rows else "",
                lines(sheet.notes),
            ]
        return "".join([*parts, lines(solving.notes_of(self._state))])


def fit(data: Any, y: str | None = None, x: Any = None, **options: Any) -> FitResult:
    """Fit a path, a dict of columns, or a pandas or polars frame.

    The options are the command's, with underscores. One that repeats takes a list, or a dict for NAME=VALUE.
    `--data` is called `new_data`.
    """
    tables, parser = _Tables(), script_parser()
    test, other = options.pop("test", None), options.pop("new_data", None)
    known = vars(parser.parse_args(["-"])).keys() - {"file", "command", "next", "output", "format", "data"}
    if unknown := options.keys() - known:
        raise TypeError(tr("fit() has no option “{name}”.", name=min(unknown)))
    words = [word for name, value in (options | {"y": y, "x": x}).items() for word in _words(name, value)]
    arguments = parser.parse_args(["-", "--format=json", *words])
    for name, value in (options | {"y": y}).items():
        if _is_several(value) and not isinstance(getattr(arguments, name) or [], list):
            raise InputError(tr("{name} takes one value.", name=name))
    for field, name, given in (("file", "data", data), ("test", "test", test), ("data", "new_data", other)):
        setattr(arguments, field, None if given is None and field != "file" else tables.path_of(given, name))
    return FitResult(solving.solved(arguments, tables.read), arguments)


def _words(name: str, value: Any) -> Iterator[str]:
    """Spell an option as it would be typed."""
    option = f"--{name.replace('_', '-')}"
    value = value.item() if isinstance(value, np.bool_) else value
    if value is None or value is False:
        return
    if value is True:
        yield option
        return
    if isinstance(value, Mapping):
        values = [f"{key}={_joined(own, '+' if name == 'keep' else ',')}" for key, own in value.items()]
    else:
        values = [*value] if _is_several(value) else [value]
    for own in values:
        yield from (option, *map(str, own)) if name == "recode" else (f"{option}={_joined(own, ' ')}",)


def _is_several(value: Any) -> bool:
    return np.iterable(value) and not isinstance(value, str)


def _joined(value: Any, joint: str) -> str:
    if not _is_several(value):
        return str(value)
    texts = map(str, value)
    return joint.join(
        '"' + text.replace('"', '""') + '"' if joint == "," and "," in text else text for text in texts
    )
