"""`fit()` gives what the command gives, and the estimator classes work inside scikit-learn."""

import pickle
import subprocess
import sys
from datetime import date

import numpy as np
import pandas as pd
import polars as pl
import pyreadstat
import pytest
from sklearn import linear_model
from sklearn.base import clone, is_regressor
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

from model import LinearRegression, SimpleLinearRegression, fit
from tests.conftest import ROOT
from tests.model.helpers import project_of, to_digits
from tests.model.test_analysis_against_r import DATA

SOURCES = {
    "path": lambda: str(DATA),
    "polars": lambda: pl.read_csv(DATA, try_parse_dates=True),
    "pandas": lambda: pd.read_csv(DATA, parse_dates=["day"], dtype={"g": "category", "subject": "Int64"}),
    "lists": lambda: pl.read_csv(DATA, try_parse_dates=True).to_dict(as_series=False),
    "arrays": lambda: {name: values.to_numpy() for name, values in pd.read_csv(DATA).items()},
}


@pytest.mark.parametrize("source", SOURCES)
@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"x": ["x1", "day"], "by": "h", "cluster": "subject"}, "--x x1 --x day --by h --cluster subject"),
        ({"x": ".", "select": "stepwise", "details": True}, "--x . --select stepwise --details"),
        (
            {"x": "u", "column": {"u": "-x1"}, "filter": {"g": ["a", "b"]}, "newey_west": True, "level": 0.9},
            "--x u --column u=-x1 --filter g=a,b --level 0.9 --newey-west",
        ),
        (
            {"x": ["x1", "g"], "recode": [("g", "d", "c")], "keep": {"two": ["x1", "x2"]}, "newey_west": 0},
            "--x x1 --x g --recode g d c --keep two=x1+x2 --newey-west 0",
        ),
    ],
)
def test_fit_gives_the_commands_json(slopewise, source, options, words):
    assert fit(SOURCES[source](), y="y", **options).to_dict() == slopewise.fit(DATA, "--y=y", *words.split())


def test_a_result_prints_predicts_and_shows_in_a_notebook(slopewise, columns_file):
    columns = {"x": [1, 2, 3, 4, 5, 6], "<b>": [*"ababab"], "y": [1, 3, 2, 5, 4, 7.5]}
    result, options = fit(columns, x=["x", "<b>"], test=columns), ["--x=x", "--x=<b>"]
    assert result.metrics["r_squared"] == to_digits(result.to_dict()["test"]["r_squared"], 12)
    path = columns_file(**columns)
    assert str(fit(columns, "y", ["x", "<b>"])) == slopewise.output("fit", path, *options).rstrip()
    assert "<table>" in result._repr_html_() and "<b>" not in result._repr_html_()
    new = {"<b>": ["b", "a"], "x": [10, None]}
    wanted = slopewise.rows("predict", path, columns_file("new.csv", **new | {"x": [10, ""]}), *options)[0]
    assert result.predict(pd.DataFrame(new)) == to_digits([float(wanted["fitted"]), np.nan], 14)
    assert result.predict(new, intervals=True)["pi_low"][0] == float(wanted["pi_low"])


def test_a_project_runs_on_a_frame(columns_file):
    project = project_of(columns_file(a=[1, 2, 3], b=[1, 3, 2]), "--y=a", "--x=b", "--no-intercept")
    assert fit(project, new_data={"b": [1, 2], "a": [2, 4]}).coefficients[0]["estimate"] == 2


@pytest.mark.parametrize(
    "column",
    [
        [1, None, 3.0, 4],
        np.ma.array([1, 9, 3, 4], mask=[0, 1, 0, 0]),
        pd.Series([1, pd.NA, 3, 4], dtype=object),
        pd.Series([1, None, 3, 4], dtype="Float64"),
        ["1", "", "3", 4],
        [date(1970, 1, 2), None, date(1970, 1, 4), date(1970, 1, 5)],
        pd.Series(pd.to_datetime([1, None, 3, 4], unit="D", utc=True)),
    ],
)
def test_gaps_in_any_form_are_gaps(column):
    result = fit({"x": column, "y": [2, 100, 6, 8]})
    assert (result.to_dict()["n"], result.coefficients[1]["estimate"]) == (3, 2)


@pytest.mark.parametrize(
    ("data", "options", "words"),
    [
        ({"x": [1, 2], "y": [1]}, {}, "one length"),
        ({"x": [[1, 2]] * 2, "y": np.eye(2)}, {}, "shape"),
        (np.eye(3), {}, "must be a path"),
        (DATA, {"method": "magic"}, "invalid choice"),
        (DATA, {"by": ["g", "h"]}, "one value"),
        (DATA, {"x": "x11"}, "did you mean"),
    ],
)
def test_bad_input_raises_a_value_error(data, options, words):
    with pytest.raises(ValueError, match=words):
        fit(data, **options)


def test_an_unknown_option_is_a_type_error():
    with pytest.raises(TypeError, match="clusters"):
        fit(DATA, clusters="subject")


def test_scripts_load_neither_qt_nor_the_peers():
    code = (
        "import sys, model; model.fit({'x': [1, 2, 3], 'y': [1, 3, 2]});"
        "model.LinearRegression().get_params();"
        "assert not {'PySide6', 'sklearn', 'pandas'} & sys.modules.keys()"
    )
    subprocess.run([sys.executable, "-c", code], cwd=ROOT, check=True)


@pytest.fixture
def arrays():
    frame = pd.read_csv(DATA)
    return frame[["x1", "x2", "x3"]], frame["y"], frame["w"].to_numpy() * (frame["g"] != "d")


def test_the_classes_work_in_scikit_learn(arrays):
    x, y, weights = arrays
    found = []
    for estimator in (LinearRegression(), linear_model.LinearRegression()):
        pipeline = make_pipeline(StandardScaler(), clone(estimator))
        search = GridSearchCV(pipeline, {"linearregression__fit_intercept": [False, True]}).fit(x, y)
        weighted = pickle.loads(pickle.dumps(clone(estimator).fit(x, y, sample_weight=weights)))
        assert is_regressor(estimator) and [*weighted.feature_names_in_] == [*x]
        scores = [search.best_score_, *cross_val_score(estimator, x, y), weighted.score(x, y, weights)]
        found.append([*search.predict(x[:3]), *weighted.coef_, weighted.intercept_, *scores])
    assert found[0] == to_digits(found[1], 10)
    assert (
        len(cross_val_score(SimpleLinearRegression(), x[["x1"]], y, params={"sample_weight": weights})) == 5
    )


def test_a_frames_columns_are_matched_by_name_or_refused(arrays):
    x, y, _ = arrays
    estimator = LinearRegression().fit(x, y)
    for reordered in (x[["x3", "x1", "x2"]], pl.DataFrame({name: x[name].to_numpy() for name in [*x][::-1]})):
        assert estimator.predict(reordered) == to_digits(estimator.predict(x.to_numpy()), 13)
    with pytest.raises(ValueError, match="the fit had x1, x2, x3"):
        estimator.predict(x.rename(columns={"x1": "z"}))


@pytest.mark.parametrize("weights", [[1, -1, 1], [0, 0, 0], [1, 1], [1, np.nan, 1]])
def test_bad_weights_are_refused(weights):
    with pytest.raises(ValueError, match="sample_weight"):
        SimpleLinearRegression().fit([1, 2, 3], [1, 3, 2], weights)


def as_text_file(frame, folder):
    frame.to_csv(path := folder / "zoned.csv", index=False)
    return path


FORMS = [
    lambda frame, _: frame,
    lambda frame, _: {"t": [t.to_pydatetime() for t in frame.t], "y": frame.y},
    lambda frame, _: {
        "t": pl.Series(frame.t.to_numpy("M8[us]"))
        .dt.replace_time_zone("UTC")
        .dt.convert_time_zone(str(frame.t.dt.tz)),
        "y": frame.y,
    },
    as_text_file,
]


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize(
    ("zone", "step", "term", "level"),
    [("Europe/Berlin", "MS", "month", "Feb"), ("Asia/Tokyo", "h", "hour", "2")],
)
def test_a_season_goes_by_the_local_clock(form, zone, step, term, level, tmp_path):
    t = pd.Series(pd.date_range("2020-01-01", periods=72, freq=step, tz=zone))
    frame = pd.DataFrame({"t": t, "y": 100.0 * (getattr(t.dt, term) == 2)})
    found = {c["term"]: c["estimate"] for c in fit(form(frame, tmp_path), "y", f"{term}(t)").coefficients}
    assert found[f"{term}(t)[{level}]"] == to_digits(100, 12)


@pytest.mark.parametrize("form", FORMS)
def test_spans_are_true_when_the_clocks_go_back(form, tmp_path):
    t = pd.Series(pd.date_range("2020-10-24 20:00", periods=12, freq="h", tz="Europe/Berlin"))
    result = fit(form(pd.DataFrame({"t": t, "y": np.arange(12.0)}), tmp_path), "y", "t")
    assert result.coefficients[1]["estimate"] == to_digits(24, 9)


def test_unusual_cells_and_options():
    y, g = [1, 2, 4, pd.NA, 7, 3], ["a, b", "a, b", "c", "c", "c", "d"]
    data = {"x": np.arange(6, dtype=np.longdouble), "y": y, "g": g}
    result = fit(data, "y", "x", filter={"g": ["a, b", "c"]}, details=np.True_)
    assert result.coefficients[1]["estimate"] == to_digits(np.polyfit([0, 1, 2, 4], [1, 2, 4, 7], 1)[0], 13)
    doses = pd.DataFrame({"dose": pd.Categorical([0.5, 1, 0.5, 1]), "y": [1, 5, 3, 7]})
    assert fit(doses, "y", "dose").predict({"dose": [1.0]}) == to_digits([6], 13)


def test_an_encoder_may_come_before_the_estimator():
    model = make_pipeline(OneHotEncoder(drop="first"), LinearRegression()).fit(
        [["a"], ["b"], ["b"]], [1, 4, 6]
    )
    assert model.predict([["b"]]) == to_digits([5], 13)


def test_models_without_a_row_in_common_say_so():
    data = {"a": [1, 2, 3, None, None, None], "b": [None, None, None, 1, 2, 4], "y": [1, 3, 2, 5, 4, 7]}
    assert "s has no fit on the rows that the models share" in repr(fit(data, "y", "a", keep={"s": "b"}))


def test_a_script_without_a_guard_reads_spss_and_runs_once(tmp_path):
    pyreadstat.write_sav(pl.DataFrame({"x": [1.0, 2, 3], "y": [3.0, 5, 7]}), data := tmp_path / "a.sav")
    (script := tmp_path / "script.py").write_text(
        "import sys; sys.path.insert(0, sys.argv[1]); from model import fit\n"
        "print('slope'); print(fit(sys.argv[2]).coefficients[1]['estimate'])"
    )
    done = subprocess.run([sys.executable, script, ROOT, data], capture_output=True)
    assert done.stdout.split() == [b"slope", b"2.0"], done.stderr
