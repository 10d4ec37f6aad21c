"""Computed columns, conditions, cleaning, stacking, dates and other data, through the command line."""

import csv
import statistics
from dataclasses import replace
from datetime import date, datetime, timedelta
from statistics import linear_regression

import pytest

from model.cli.arguments import parse
from model.cli.loading import load
from model.data import edits
from model.data.formula_inputs import written
from model.editing import column_edits
from model.editing.new_row_entries import with_next_periods
from model.files.project.archive import open_project
from tests.model.helpers import bits, project_of, to_digits, values

MARCH = {
    "site": ["a", "A", "b", "b", "c", "a", "c", "b"],
    "T (F)": [50, 59, 68, -999, 77, 86, 95, 41],
    "y": [3, 5, 4, 1, 9, 8, 12, 2],
}
RECIPE = [
    *("--missing", -999, "--recode", "site", "A", "a", "--column", "C=([T (F)] - 32) * 5/9"),
    *("--where", 'site != "c"', "--x", "C", "--y", "y"),
]


def line(result):
    return [coefficient["estimate"] for coefficient in result["coefficients"]][::-1]


def line_through(x, y):
    return to_digits([*linear_regression(x, y)], 11)


def test_a_code_a_merged_level_a_formula_and_a_condition(slopewise, columns_file):
    result = slopewise.fit(columns_file(**MARCH), *RECIPE)
    assert line(result) == line_through([10, 15, 20, 30, 5], [3, 5, 4, 8, 2])
    assert (result["rows_filtered"], result["rows_left_out"], result["rows_edited"]) == (2, 1, 0)
    assert {"C = ([T (F)] - 32) * 5 / 9", 'Only rows where site != "c".'} <= {*result["notes"]}


def test_prediction_takes_the_sources_and_keeps_the_mean_of_the_fit(slopewise, columns_file):
    path, new = columns_file(x=[1, 2, 3, 6], y=[3, 5, 7, 13]), columns_file("new.csv", x=[10, 100])
    rows = slopewise.rows("predict", path, new, "--column", "z=(x - mean(x)) / sd(x)", "--x", "z")
    assert [float(row["fitted"]) for row in rows] == to_digits([21, 201], 13)


def test_rows_that_cannot_be_computed_are_counted_with_a_reason(slopewise, columns_file):
    result = slopewise.fit(columns_file(x=[1, 0, 2, -1, 5], y=range(5)), "--column", "u=log10(x)", "--x", "u")
    assert "“u” cannot be computed in 2 rows. In row 2: log10(x) is undefined here." in result["notes"]


def test_log10_as_a_term_and_as_the_response(slopewise, columns_file):
    path = columns_file(x=[1, 10, 1000], y=[10, 1000, 10**7])
    options = ["--x", "log10(x)", "--y", "log10(y)"]
    assert line(slopewise.fit(project_of(path, *options))) == to_digits([2, 1], 14)
    assert float(slopewise.rows("predict", path, path, *options)[1]["fitted"]) == to_digits(1000, 13)


@pytest.mark.parametrize(
    ("options", "words"),
    [
        (["--column", "u=y +* 2"], "--column u, at “* 2”"),
        (["--column", "y + 2"], "NAME=FORMULA"),
        (["--column", "y=2*y"], "“y” holds data"),
        (["--where", "y + 1"], "true or false"),
        (["--where", "site = a"], "no column “a”"),
        (["--where", 'site != "B"'], "no level “B”"),
        (["--stack", "y"], "at least two"),
        (["--stack", "y", "--stack", "site"], "“site” is not one"),
        (["--type", "site=number"], "does not hold numbers"),
        (["--type", "site=colour"], "site=text"),
        (["--recode", "site", "z", "a"], "no level “z”"),
        (["--x", "month(y)"], "does not hold dates"),
        (["--data", "other.csv"], "is no project"),
    ],
)
def test_refusals(slopewise, columns_file, options, words):
    assert words in slopewise.refusal("fit", columns_file(**MARCH), *options)


def test_a_doubt_about_a_source_is_a_refusal(slopewise, file):
    path = file("day,y\n01/02/2024,1\n02/03/2024,2\n03/04/2024,4\n")
    assert "--date-order" in slopewise.refusal("fit", path, "--column", "m=month(day)", "--x", "m")


REPLICATES = {"Conc": [1, 2, 4], "Rep 1": [2, 4, 9], "Rep 2": [3, "", 8], "Rep 3": [1, 5, 7]}
STACK = [part for i in "123" for part in ("--stack", f"Rep {i}")]


def test_replicates_are_pointed_out_and_stacked(slopewise, columns_file):
    path = columns_file(**REPLICATES)
    assert any("look like replicates" in note and "--stack" in note for note in slopewise.fit(path)["notes"])
    result = slopewise.fit(path, *STACK)
    assert line(result) == line_through([1, 2, 4, 1, 4, 1, 2, 4], [2, 4, 9, 3, 8, 1, 5, 7])
    assert (result["response"], result["rows_edited"]) == ("value", 0)
    assert not any("replicates" in note for note in result["notes"])


@pytest.mark.parametrize(
    ("options", "unit", "days"),
    [
        ([], "day", 1),
        (["--per", "year"], "year", 365.25),
        (["--per", "week"], "week", 7),
        (["--per", "hour"], "hour", 1 / 24),
    ],
)
def test_the_slope_on_a_date_is_per_the_chosen_unit(slopewise, columns_file, options, unit, days):
    steps, y = [0, 400, 900, 2000], [1, 3, 4, 9]
    path = columns_file(t=[date(2001, 1, 1) + timedelta(step) for step in steps], y=y)
    result, per_day = slopewise.fit(path, *options), slopewise.fit(path, "--per", "day")
    assert (result["per"], line(result)[0]) == (unit, to_digits(linear_regression(steps, y).slope * days, 12))
    assert result["coefficients"][1]["p"] == to_digits(per_day["coefficients"][1]["p"], 10)


@pytest.mark.parametrize(("hours", "unit"), [(3, "hour"), (24, "day"), (24 * 400, "year")])
def test_for_people_the_span_suggests_the_unit(slopewise, columns_file, hours, unit):
    path = columns_file(
        t=[datetime(2001, 1, 1) + i * timedelta(hours=hours) for i in range(4)], y=[1, 3, 4, 9]
    )
    assert f"The slope is per {unit}" in slopewise("fit", path)[2]


@pytest.mark.parametrize(
    ("given", "following"),
    [
        (["2023-10-01", "2023-11-01", "2023-12-01"], ["2024-01-01", "2024-02-01"]),
        (["2023-10-31", "2023-11-30", "2023-12-31"], ["2024-01-31", "2024-02-29"]),
        (["2023-07-01", "2023-01-01", "2023-04-01"], ["2023-10-01", "2024-01-01"]),
        (["2024-02-01", "2024-02-08", "2024-02-22"], ["2024-02-29", "2024-03-07"]),
        (
            ["2024-01-01 22:00", "2024-01-01 22:50", "2024-01-01 23:40"],
            ["2024-01-02 00:30:00", "2024-01-02 01:20:00"],
        ),
        ([f"2024-01-{d:02}" for d in range(1, 20) if d % 7 not in (6, 0)], ["2024-01-22", "2024-01-23"]),
        ([f"2024-03-{d:02}" for d in (4, 5, 6, 7, 8, 11, 12, 13, 14, 15)], ["2024-03-18", "2024-03-19"]),
        (["2024-02-01", "2024-02-15", "2024-03-01", "2024-03-15"], ["2024-04-01", "2024-04-15"]),
        (["2024-01-31", "2024-02-15", "2024-02-29", "2024-03-15"], ["2024-03-31", "2024-04-15"]),
        (["2024-02-29", "2024-03-29", "2024-04-30", "2024-05-31"], ["2024-06-28", "2024-07-31"]),
        ([0.1, 0.2, 0.3], ["0.4", "0.5"]),
    ],
)
def test_the_next_periods_keep_the_rhythm(slopewise, columns_file, given, following):
    path = columns_file(t=given, y=[i * i for i in range(len(given))])
    assert [row["t"] for row in slopewise.rows("predict", path, "--next", 2)] == following


def test_a_forecast_of_trend_plus_season(slopewise, columns_file):
    def level(day):
        return (day - date(2020, 1, 1)).days / 100 + day.month**2

    days = [date(2020 + i // 12, i % 12 + 1, 1) for i in range(48)]
    path = columns_file(t=days[:36], y=map(level, days[:36]))
    rows = slopewise.rows("predict", path, "--next", 12, "--x", "t", "--x", "month(t)")
    assert [float(row["fitted"]) for row in rows] == to_digits([*map(level, days[36:])], 11)


@pytest.mark.parametrize("given", [[1959, 1959.083, 1959.167], [19590101, 19590201, 19590301]])
def test_numbers_become_dates(slopewise, columns_file, given):
    path = columns_file(t=given, y=[1, 2, 4])
    assert slopewise.rows("predict", path, "--type", "t=date", "--next", 1)[0]["t"] == "1959-04-01"


def test_the_summary_of_the_columns(slopewise, columns_file):
    x = [1e9 + v for v in (1, 2, 4, 8, 9, 30)]
    path = columns_file(x=[*x, ""], y=range(7), g="aabbcc ")
    slopewise.output("export", path, "summary", "--output", out := path.with_name("s.csv"))
    _, first, _, text = csv.reader(out.read_text("utf-8-sig").splitlines())
    quartiles = statistics.quantiles(x, method="inclusive")
    wanted = [6, 1, statistics.mean(x), statistics.stdev(x), min(x), *quartiles, max(x)]
    assert ([*map(float, first[1:])], text[:4]) == (to_digits(wanted, 14), ["g", "6", "1", ""])


def test_a_project_keeps_its_formulas_and_its_cleaning(columns_file):
    path = columns_file(**MARCH)
    made, opened = (
        load(parse(["fit", str(path), *map(str, RECIPE)])).document,
        open_project(project_of(path, *RECIPE)).document,
    )
    assert [(c.formula, c.cleaning) for c in opened.table.columns] == [
        (c.formula, c.cleaning) for c in made.table.columns
    ]
    assert (opened.spec, bits(opened.table)[-1][1:]) == (made.spec, bits(made.table)[-1][1:])
    assert written(opened.spec.conditions[0], opened.table) == 'site != "c"'


APRIL = {"y": [1, 4, 7, 5, 9], "note": "vwxyz", "t (f)": [32, 50, -999, 68, 104], "Site": "bAabc"}


def test_the_same_analysis_on_another_file(slopewise, columns_file):
    def renamed(document):
        return column_edits.rename_column(document, 1, "Fahrenheit")

    project = project_of(columns_file(**MARCH), *RECIPE, "--level", 0.9, change=renamed)
    result = slopewise.fit(project, "--data", columns_file("april.csv", **APRIL))
    assert line(result) == line_through([0, 10, 20], [1, 4, 5])
    assert (result["level"], result["rows_edited"], result["rows_filtered"]) == (0.9, 0, 1)
    assert not any("-999" in note for note in result["notes"])


def test_other_data_is_stacked_as_the_first_was(slopewise, columns_file):
    def renamed(document):
        return column_edits.rename_column(document, document.spec.response.column, "A450")

    project = project_of(columns_file(**REPLICATES), *STACK, change=renamed)
    other = columns_file("b.csv", **{"Rep 3": [1, 2], "Rep 2": [2, 6], "Rep 1": [0, 7], "Conc": [0, 5]})
    result = slopewise.fit(project, "--data", other)
    assert (result["response"], line(result)) == ("A450", line_through([0, 5] * 3, [1, 2, 2, 6, 0, 7]))


def test_other_data_keeps_the_reference_level_and_the_sheet_does_not_hinder_text(slopewise, columns_file):
    def from_a_sheet(document):
        return replace(
            document, source=replace(document.source, options=replace(document.source.options, sheet="2"))
        )

    project = project_of(columns_file(**MARCH), "--x", "site", "--category", "site=b", change=from_a_sheet)
    result = slopewise.fit(project, "--data", columns_file("b.csv", site="ccbba", y=[5, 7, 1, 3, 9]))
    assert {c["term"]: c["estimate"] for c in result["coefficients"]} == {
        "Intercept": 2,
        "site[a]": 7,
        "site[c]": 4,
    }


def test_what_other_data_lacks_is_named(slopewise, columns_file):
    project, other = project_of(columns_file(**MARCH), *RECIPE), columns_file("april.csv", y=[1, 2], T=[3, 4])
    assert "april.csv lacks the columns site, T (F)," in slopewise.refusal("fit", project, "--data", other)
    assert "being read" in slopewise.refusal("fit", project, "--data", other, "--output", other)


def test_a_code_that_was_heeded_once_is_a_gap_in_any_column_of_other_data(slopewise, columns_file):
    def heeded(document):
        return column_edits.with_missing_code(document, "-999", [1])

    project = project_of(columns_file(x=range(5), y=[1, 3, -999, 7, 9]), change=heeded)
    other = columns_file("b.csv", x=[1, 2, -999, 4, 5], y=[3, 5, 7, 9, 11])
    result = slopewise.fit(project, "--data", other, "--test", other)
    assert (line(result), result["test"]["n"]) == ([2, 1], 4)
    assert not any("counts as a number" in note for note in result["notes"])


def test_a_missing_code_is_exported_as_a_gap(slopewise, columns_file):
    path = columns_file(x=range(4), y=[1, -999, "<LOD", 7])
    slopewise.output("export", path, "data", "--missing=-999", "--output", out := path.with_name("o.csv"))
    assert out.read_text("utf-8-sig").split()[2:4] == ["1,", "2,<LOD"]


def test_a_date_is_never_taken_for_its_count_of_days(slopewise, columns_file):
    path = columns_file(t=[1979, 1980, 1981, 1982], y=[1, 2, 4, 5])
    assert "cannot be compared" in slopewise.refusal("fit", path, "--type", "t=date", "--where", "t >= 1980")
    project = project_of(path, "--where", "t >= 1980")
    assert "change the meaning of t >= 1980" in slopewise.refusal("fit", project, "--type", "t=date")


def test_a_project_scores_its_own_file_after_a_change_of_type_and_stacking(slopewise, columns_file):
    path = columns_file(t=[1979, 1980, 1981], a=[1, 2, 4], b=[2, 2, 5])
    project = project_of(path, "--type", "t=date", "--stack", "a", "--stack", "b")
    result = slopewise.fit(project, "--test", path)
    assert (result["test"]["n"], result["test"]["mse"]) == (6, to_digits(result["metrics"]["mse"], 12))


def test_stacking_drops_no_filter(slopewise, columns_file):
    project = project_of(columns_file(**REPLICATES), "--where", "Conc < 4 and [Rep 1] > 0")
    assert "names a column to be stacked" in slopewise.refusal("fit", project, *STACK)


def test_edits_can_be_reverted_after_a_change_of_type(slopewise, columns_file):
    project = project_of(columns_file(t=[1979, 1980, 1981], y=[1, 2, 4]), "--recode", "t", 1979, 1950)
    for kind, first in (("date", "1979-01-01"), ("text", "1979")):
        table = load(parse(["fit", str(project), "--type", f"t={kind}"])).document.table
        assert table[0].original_text(0) == edits.revert(table)[0].text(0) == first


def test_other_data_renews_a_forecast_and_names_what_it_lacks(slopewise, columns_file):
    def forecast(document):
        return with_next_periods(document, [document.table[0]], 2)

    project = project_of(columns_file(x=[1, 2, 3], memo="abc", y=[1, 2, 4]), change=forecast)
    document = load(
        parse(["fit", str(project), "--data", str(columns_file("b.csv", x=[5, 7], y=[1, 2]))])
    ).document
    assert values(document.new_rows.table, 0) == [9, 11]
    assert [*map(str, document.source.notes)] == ["This data lacks these columns, which are left out: memo."]
