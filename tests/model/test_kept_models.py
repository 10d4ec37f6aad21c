"""Kept models share their rows, follow the data, and go wherever the document goes."""

import pytest

from model.base.errors import InputError
from model.cli.arguments import parse
from model.cli.loading import load
from model.editing import column_edits, kept_edits
from model.files.project.archive import open_project
from model.files.writing.exports import EXPORTS
from tests.model.helpers import project_of
from tests.model.test_analysis_against_r import DATA

COLUMNS = {"a": [1, 2, 3, 4, 5, 6], "b+c": [2, "", 1, 5, 3, -1], "y": [1, 3, 2, 5, 4, 7]}
KEPT = ["--y=y", "--x=a", "--keep=one=a", "--keep=two=a + log(b+c)"]


def test_all_models_are_fitted_to_the_rows_that_each_can_use(slopewise, columns_file):
    result = slopewise.fit(path := columns_file(**COLUMNS), *KEPT)
    assert (result["n"], [(m["name"], m["n"]) for m in result["models"]]) == (6, [("one", 4), ("two", 4)])
    assert result["models"][0]["metrics"] == slopewise.fit(path, "--x=a", "--where=[b+c] > 0")["metrics"]
    assert "2 more rows are left out" in slopewise.output("fit", path, *KEPT)


def test_kept_models_run_on_other_data_and_under_the_live_filter(slopewise, columns_file):
    project = project_of(columns_file(**COLUMNS), *KEPT)
    other = columns_file("other.csv", **{"y": [2, 4, 6, 8, 0], "b+c": [1, 3, 2, 9, 1], "a": [1, 2, 3, 4, 5]})
    models = slopewise.fit(project, "--data", other, "--where=a < 5")["models"]
    assert [model["coefficients"][1]["estimate"] for model in models] == [2, 2]
    assert "b+c" in slopewise.refusal("fit", project, "--data", columns_file("few.csv", a=[1, 2], y=[1, 2]))


def test_names_are_unique_and_a_model_goes_with_its_column(columns_file):
    document = load(parse(["fit", str(columns_file(**COLUMNS)), *KEPT])).document
    for refused in (lambda: kept_edits.keep(document), lambda: kept_edits.renamed(document, "one", " two ")):
        with pytest.raises(InputError, match="already"):
            refused()
    assert kept_edits.back_to(document, "two").live_name == "two"
    assert [kept.name for kept in column_edits.delete_column(document, 1).kept] == ["one"]


@pytest.mark.parametrize(
    ("suffix", "wanted"),
    [(".md", r"1.029\*"), (".tex", "$1.029{}^{*}$"), (".html", ">(0.262)<"), (".txt", "1.029*")],
)
def test_the_table_has_stars_and_errors_in_brackets(slopewise, columns_file, tmp_path, suffix, wanted):
    """The slope is 36/35 with an error of 0.2624, for which p is 0.017."""
    slopewise.output(
        "export", columns_file(**COLUMNS), "models", "--x=a", "--output", path := tmp_path / f"t{suffix}"
    )
    assert wanted in path.read_text("utf-8")


MODELS = [
    "--x x1 --by g --cluster subject --derive r=1/slope",
    "--x t --y fall --curve decay --by h --bootstrap 30 --seed 5",
    "--x . --select best --criterion aic --keep small=x1 --hold-out 0.2 --newey-west 3",
    "--x . --method lasso --folds 4",
    "--x x1 --by h --method ridge --penalty 0.5",
    "--x g --method quantile --quantile 0.7",
]


@pytest.mark.parametrize("options", MODELS)
def test_an_analysis_is_saved_whole(slopewise, tmp_path, options):
    arguments = ["--y=y", *options.split()]
    saved, made = (
        project_of(DATA, *arguments, folder=tmp_path),
        load(parse(["fit", str(DATA), *arguments])).document,
    )
    opened = open_project(saved).document
    assert (opened.spec, opened.kept) == (made.spec, made.kept)
    assert slopewise.fit(saved) == slopewise.fit(DATA, *arguments)


@pytest.mark.parametrize("options", MODELS)
def test_every_export_is_written_or_says_why_not(slopewise, tmp_path, options):
    for name, export in EXPORTS.items():
        for suffix in export.suffixes[:3]:
            code, _, said = slopewise(
                "export", DATA, name, "--y=y", *options.split(), "--output", tmp_path / f"a{suffix}"
            )
            assert code == 0 or name in ("unknowns", "predictions"), said


def test_held_out_rows_are_marked_in_the_export_and_come_back_as_data(slopewise, columns_file, tmp_path):
    path, out = columns_file(x=[1, 2, 3, 4], y=[1, 3, 2, 5]), tmp_path / "out.csv"
    slopewise.output("export", path, "data", "--hold-out-last=0.25", "--output", out)
    assert out.read_text("utf-8-sig").splitlines()[-2:] == ["3,2,", "4,5,held-out"]
    assert slopewise.fit(out) == slopewise.fit(path)


def test_a_dot_is_every_column_without_another_role(slopewise, columns_file):
    columns = {"id": [*range(1, 9)], "name": [*"abcdefgh"], "a": [3, 1, 4, 1, 5, 9, 2, 6], "g": [*"uv"] * 4}
    path = columns_file(**columns, w=[1, 2] * 4, c=[1, 1, 2, 2, 3, 3, 4, 4], y=[2, 7, 1, 8, 2, 8, 1, 9])
    result = slopewise.fit(path, "--x=.", "--weights=w", "--cluster=c", "--column=twice=2*y")
    assert [c["term"] for c in result["coefficients"]] == ["Intercept", "a", "g[v]"]
