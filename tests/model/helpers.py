from dataclasses import replace

import numpy as np
import pytest

from model.cli.arguments import parse
from model.cli.loading import load
from model.data.column import LAYERS
from model.data.table import Table
from model.design.parsing import parse_term, parse_variable
from model.editing.spec_edits import with_powers_added, with_typed_curve
from model.files.project.archive import save_project
from model.fitting.guess import guess_spec
from model.fitting.outcome import refit
from model.fitting.spec import Spec
from model.methods.catalogue import METHODS
from model.uncertainty.classical import Classical
from model.uncertainty.robust import Robust


def to_digits(expected, digits):
    return pytest.approx(expected, rel=10.0**-digits, abs=0, nan_ok=True)


def spec_of(
    table,
    *terms,
    y="y",
    weights=None,
    degree=1,
    robust=None,
    method="least-squares",
    curve=None,
    sd=None,
    x_sd=None,
    **options,
):
    terms = tuple(parse_term(table, term) for term in terms)
    weights = weights and parse_variable(table, weights)
    options |= {"method": METHODS[method], "errors": Robust(robust) if robust else Classical()}
    spec = guess_spec(table, Spec(parse_variable(table, y), terms, weights=weights, **options))
    for owner, name in zip((spec.response.column, *spec.predictor_columns), (sd, x_sd), strict=False):
        spec = spec.with_sd(owner, table.named(name).id) if name else spec
    return with_typed_curve(spec, table, curve) if curve else with_powers_added(spec, table, degree)


def infer(columns, *terms, **options):
    table = Table.of(columns)
    return refit(table, spec_of(table, *terms, **options)).inference().completed()


def figures(inference):
    fit = inference.fit
    return [
        fit.n,
        *fit.estimates,
        *inference.std_errors,
        fit.mse,
        inference.mae,
        fit.r_squared,
        getattr(fit, "aic", 0),
    ]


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


def project_of(path, *options, change=lambda document: document, folder=None):
    """Save what the command line makes of a file, beside it or in a folder."""
    project, saved = (
        load(parse(["fit", str(path), *map(str, options)])),
        (folder or path.parent) / "work.slopewise",
    )
    save_project(saved, replace(project, document=change(project.document)))
    return saved
