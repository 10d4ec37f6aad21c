"""A fit for each group is the fit of its rows alone, whatever the method and whatever is edited."""

from dataclasses import replace

import numpy as np
import pytest

from model.analyses.derived import Derived, derived_values
from model.analyses.prediction import Prediction
from model.analyses.scoring import k_fold, leave_one_out
from model.data import edits
from model.data.column import Cells
from model.data.table import Flag, Table
from model.design.rows import Frame
from model.design.terms import Category
from model.fitting.outcome import refit
from model.fitting.roles import group_columns
from model.uncertainty.bootstrap import Bootstrap
from tests.model.helpers import figures, infer, spec_of, to_digits


def made(n, scales=(1, 1, 1)):
    chance = np.random.default_rng(n)
    x, g = chance.uniform(1, 8, n), np.arange(n) % 3
    y = (1 + 4 * np.exp(-x / (2 + g)) + chance.normal(0, 0.1, n)) * np.take(scales, g)
    return {
        "x": x,
        "y": y,
        "g": g,
        "s": chance.uniform(0.1, 0.2, n) * np.take(scales, g),
        "u": np.full(n, 0.1),
    }


@pytest.mark.parametrize(
    "options",
    [
        {"y": "log(y)", "degree": 2, "robust": "HC3"},
        {"weights": "1/s^2", "intercept": False},
        {"sd": "s"},
        {"sd": "s", "x_sd": "u"},
        {"curve": "decay"},
        *({"method": method} for method in ("huber", "quantile", "lasso", "deming")),
    ],
)
def test_each_group_has_the_figures_of_its_rows_alone(options):
    columns = made(63, (1, 1e9, 1e-3))
    together, x = infer(columns, "x", by=2, **options), np.array([2.0, 9.0])
    for level, part in together.parts.items():
        alone = infer(
            {name: values[columns["g"] == level] for name, values in columns.items()}, "x", **options
        )
        assert figures(part) == to_digits(figures(alone), 12)
        frames = [Frame({0: x, 2: np.full(2, level), 3: x / 10}) for _ in range(2)]
        ours, theirs = (
            [*at.confidence(), *at.prediction()] for at in map(Prediction, (together, alone), frames)
        )
        assert np.ravel(ours) == to_digits(np.ravel(theirs), 12)


@pytest.mark.parametrize("n", [30, 40_000])
def test_edits_reach_the_groups_and_leave_the_others_alone(n):
    table, slot = Table.of(made(n)), np.array([n - 3])
    first = outcome = refit(table, spec := spec_of(table, "x", by=2))
    for change in (
        lambda t: edits.set_cells(t, slot, {1: Cells(9)}),
        lambda t: edits.set_cells(t, slot, {2: Cells(1)}),
        lambda t: edits.set_cells(*edits.add_rows(t, 1, 2), {0: Cells(1), 1: Cells(2), 2: Cells(0)}),
        lambda t: edits.set_cells(t, np.array([0, n]), {0: Cells([7, 3])}),
        lambda t: edits.set_cells(t, slot, {0: Cells(np.nan)}),
        lambda t: edits.set_flag(t, slot - 1, Flag.EXCLUDED, True),
        lambda t: edits.rename_column(t, 0, "time"),
    ):
        earlier, outcome = outcome, refit(table := change(table), spec, outcome)
        fresh = refit(table, spec)
        assert figures(outcome.completed) == to_digits(figures(fresh.completed), 11)
        assert outcome.fit.names == fresh.fit.names
        assert earlier is not first or outcome.fit.fits[2] is first.fit.fits[2]


def test_a_group_without_a_fit_is_named_and_left_out(slopewise, columns_file):
    path = columns_file(x=[1, 2, 3, 1, 2, 3, 9], y=[1, 3, 2, 2, 5, 9, 4], g=[*"aaabbbc"])
    result = slopewise.fit(path, "--by=g", "--details")
    assert [group["level"] for group in result["groups"]] == ["a", "b"]
    assert (result["n"], result["rows_left_out"], result["same_slopes"]["df_residual"]) == (6, 1, 2)
    assert any(note.startswith("g[c] has no fit") for note in result["notes"])
    assert "unknown g “c”" in slopewise.refusal(
        "predict", path, columns_file("new.csv", x=[1], g=["c"]), "--by=g"
    )


def test_groups_score_as_the_model_with_products_does():
    columns = made(45)
    apart, pooled = infer(columns, "x", by=2), infer(columns, "x", "g", "x:g", categories=(Category(2),))
    for score in (leave_one_out, lambda fit: k_fold(fit, 5)):
        assert score(apart.fit).mse == to_digits(score(pooled.fit).mse, 11)
    assert apart.mae == to_digits(pooled.mae, 12)


def test_a_derived_value_is_worked_out_for_each_group():
    inference = infer(made(45), "x", by=2, curve="decay")
    values = derived_values(inference, [Derived.of("half = tau * ln(2)")])
    assert [value.name for value in values] == ["g[0]:half", "g[1]:half", "g[2]:half"]
    assert [value.std_error for value in values] == to_digits(inference.std_errors[2::3] * np.log(2), 12)


def test_two_independent_lines_differ_by_the_z_of_their_slopes():
    columns = made(40) | {"g": np.arange(40) % 2}
    inference = infer(columns, "x", by=2, method="deming")
    (a, b), errors = inference.fit.estimates[1::2], inference.std_errors[1::2]
    assert inference.tests.same_slopes.f == to_digits((a - b) ** 2 / (errors @ errors), 10)


def test_curves_are_compared_by_the_bootstrap_much_as_by_the_f_test():
    table = Table.of(made(150))
    spec = spec_of(table, "x", by=2, curve="exponential")
    usual, resampled = (
        refit(table, one).completed.tests.same_lines for one in (spec, replace(spec, errors=Bootstrap(80)))
    )
    assert resampled.df == usual.df == 4 and resampled.f == pytest.approx(usual.f, rel=0.5)


def test_groups_are_offered_only_where_something_is_a_category():
    def offered(**columns):
        table = Table.of(columns)
        return [c.name for c in group_columns(table, spec_of(table, "x"))]

    assert offered(**made(30)) == ["g", "u"]
    assert offered(x=[1, 2, 3, 4, 5], y=[1, 3, 2, 3, 5], z=[1, 2, 2, 3, 4]) == []


def test_the_groups_cannot_be_a_predictor_too(slopewise, columns_file):
    assert "cannot also make the groups" in slopewise.refusal(
        "fit", columns_file(**made(9)), "--x=g", "--by=g"
    )
