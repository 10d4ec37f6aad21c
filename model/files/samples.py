"""The data that comes with the program."""

import json
from dataclasses import dataclass, replace
from pathlib import Path

from ..data.table import Table
from ..document import Document, Source
from ..reading.reader import read_table
from ..regression.guess import guess_spec
from ..regression.parsing import parse_term, parse_variable
from ..regression.spec import Spec

RESOURCES = Path(__file__).resolve().parents[2] / "resources"


def first_example() -> Document:
    """Made here and not read from a file, so that starting up needs no reader."""
    table = Table.of({"x": [1, 2, 3, 4, 5], "y": [1, 3, 2, 3, 5]})
    hint = "Example points. Click to add one, or drag one."
    return Document(table, guess_spec(table), Source("Five points", example=hint))


@dataclass(frozen=True)
class Sample:
    name: str
    file: str
    y: str
    x: list[str]
    hint: str
    credit: str

    def load(self) -> Document:
        read = read_table(RESOURCES / "samples" / self.file).table
        table = replace(
            read, columns=tuple(replace(c, from_file=False) for c in read.columns), measured=False
        )
        spec = Spec(parse_variable(table, self.y), tuple(parse_term(table, x) for x in self.x))
        return Document(table, spec, Source(self.name, example=f"{self.hint} {self.credit}"))


def samples() -> list[Sample]:
    return [Sample(**entry) for entry in json.loads((RESOURCES / "samples" / "index.json").read_bytes())]
