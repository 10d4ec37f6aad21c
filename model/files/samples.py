"""This opens the data that comes with the program."""

from dataclasses import replace

from ..base.resources import RESOURCES
from ..data.table import Table
from ..design.parsing import parse_term, parse_variable
from ..editing.spec_edits import with_typed_curve
from ..fitting.spec import Spec
from ..reading.reader import read_table
from ..workspace.document import Document, Origin, Source
from ..workspace.sample_list import FIRST_EXAMPLE, SAMPLES


def open_sample(key: str = FIRST_EXAMPLE) -> Document:
    if key == FIRST_EXAMPLE:  # It is not read from a file, so that starting up needs no reader.
        table = Table.of({"x": [1, 2, 3, 4, 5], "y": [1, 3, 2, 3, 5]})
    else:
        read = read_table(RESOURCES / "samples" / f"{key}.csv").table
        table = replace(
            read, columns=tuple(replace(c, from_file=False) for c in read.columns), measured=False
        )
    sample = SAMPLES[key]
    spec = Spec(parse_variable(table, sample.y), tuple(parse_term(table, x) for x in sample.x))
    spec = with_typed_curve(spec, table, sample.curve) if sample.curve else spec
    return Document(table, spec, Source(Origin.SAMPLE, key))
