import numpy as np
import pytest

from model.data.column import LAYERS
from model.data.table import Table
from model.design.parsing import parse_term, parse_variable
from model.fitting.guess import guess_spec
from model.fitting.outcome import refit
from model.fitting.spec import Spec
from model.uncertainty.inference import Inference


def to_digits(expected, digits):
    return pytest.approx(expected, rel=10.0**-digits, abs=0, nan_ok=True)


def spec_of(table, *terms, y="y", weights=None, **options):
    terms = tuple(parse_term(table, term) for term in terms)
    weights = weights and parse_variable(table, weights)
    return guess_spec(table, Spec(parse_variable(table, y), terms, weights=weights, **options))


def infer(columns, *terms, **options):
    table = Table.of(columns)
    return Inference.of(refit(table, spec_of(table, *terms, **options)).required())


def figures(inference):
    fit = inference.fit
    return [fit.n, *fit.estimates, *inference.std_errors, fit.mse, inference.mae, fit.r_squared, fit.aic]


def bits(table):
    """Everything that a table holds, comparable bit for bit."""
    columns = [
        (
            c.id,
            c.name,
            c.kind,
            c.from_file,
            [getattr(c, layer).whole(table.size).tobytes() for layer in LAYERS],
        )
        for c in table.columns
    ]
    return table.size, table.runs, table.measured, table.flags.whole(table.size).tobytes(), columns


def texts(table):
    slots = table.order.slots().tolist()
    return {column.name: [column.text(slot) for slot in slots] for column in table.columns}


def values(table, position):
    return np.asarray(table.columns[position].values.whole(table.size))[table.order.slots()].tolist()
