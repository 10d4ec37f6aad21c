"""Workbooks, Parquet, JSON, SPSS and Stata, whose cells come with their types."""

import json
import math
from datetime import date, datetime, time, timedelta, timezone
from decimal import Decimal

import polars as pl
import pyreadstat
import pytest
import xlsxwriter

from model.base.errors import InputError
from model.reading.options import ReadOptions
from model.reading.reader import read_table
from tests.conftest import converted_by_libreoffice, needs_libreoffice
from tests.model.helpers import texts, values
from tests.model.test_reading import CLEAN, X, Y

OTHER_KINDS = [pytest.param(kind, marks=needs_libreoffice) for kind in ("ods", "xls")]


def test_a_workbook(tmp_path):
    with xlsxwriter.Workbook(path := tmp_path / "book.xlsx") as book:
        book.add_worksheet("About").write(0, 0, "Read me")
        sheet, day = book.add_worksheet("Runs"), book.add_format({"num_format": "yyyy-mm-dd"})
        sheet.write(0, 0, "A title")
        sheet.write_row(2, 0, ["day", "id", "y"])
        for row, (name, y) in enumerate([("007", 1.2e-10), ("008", "<LOD"), ("009", 1234.567)], 3):
            sheet.write_datetime(row, 0, datetime(2024, 1, row), day)
            sheet.write_row(row, 1, [name, y])
        book.add_worksheet("Other").write_column(0, 0, ["z", 5, 6])
    reading = read_table(path)
    assert texts(reading.table) == {
        "day": ["2024-01-03", "2024-01-04", "2024-01-05"],
        "id": ["007", "008", "009"],
        "y": ["1.2e-10", "<LOD", "1234.567"],
    }
    assert (reading.found.sheet, reading.sheets) == ("Runs", ("About", "Runs", "Other"))
    assert texts(read_table(path, ReadOptions(sheet="3")).table) == {"z": ["5", "6"]}


@pytest.mark.parametrize("kind", OTHER_KINDS)
def test_other_workbooks(file, kind):
    table = read_table(converted_by_libreoffice(file("A title\n\n" + CLEAN), kind)).table
    assert (values(table, 0), values(table, 1)) == (X, Y)


def test_parquet(tmp_path):
    data = {"d": [date(2024, 1, 2), None], "n": [2**60 + 1, 2], "y": [0.1, math.inf], "g": ["a", "b"]}
    pl.DataFrame(data).write_parquet(path := tmp_path / "[a] b.parquet")
    expected = {"d": ["2024-01-02", ""], "n": [str(2**60 + 1), "2"], "y": ["0.1", ""], "g": ["a", "b"]}
    assert texts(read_table(path).table) == expected
    path.write_bytes(path.read_bytes()[:-20])
    with pytest.raises(InputError, match="damaged"):
        read_table(path)


@pytest.mark.parametrize("kind", ["xlsx", "1904", *OTHER_KINDS])
def test_merged_cells_times_and_errors_behind_a_chart_sheet(tmp_path, kind):
    with xlsxwriter.Workbook(path := tmp_path / "book.xlsx", {"date_1904": kind == "1904"}) as book:
        front, sheet = book.add_chartsheet(), book.add_worksheet("Runs")
        (chart := book.add_chart({"type": "line"})).add_series({"values": "=Runs!$D$2:$D$4"})
        front.set_chart(chart)
        sheet.write_row(0, 0, ["site", "clock", "lasted", "share"])
        sheet.merge_range(1, 0, 2, 0, "North")
        sheet.write(3, 0, "South")
        for column, cells, form in ((1, [0.25, 0.5, 0.75], "hh:mm"), (2, [0.5, 1.5, 40], "[h]:mm:ss")):
            sheet.write_column(1, column, cells, book.add_format({"num_format": form}))
        sheet.write_column(1, 3, [0.45, 0.07], book.add_format({"num_format": "0%"}))
        sheet.write_formula(3, 3, "=1/0", None, "#DIV/0!")
    table = read_table(converted_by_libreoffice(path, kind) if kind in ("ods", "xls") else path).table
    assert texts(table)["site"] == ["North", "North", "South"]
    assert (values(table, 1), values(table, 2)) == ([21_600, 43_200, 64_800], [43_200, 129_600, 3_456_000])
    assert values(table, 3)[:2] == [0.45, 0.07] and math.isnan(values(table, 3)[2])


@pytest.mark.parametrize("date_1904", [False, True])
def test_elapsed_time_in_the_format_of_a_clock(tmp_path, date_1904):
    with xlsxwriter.Workbook(path := tmp_path / "book.xlsx", {"date_1904": date_1904}) as book:
        sheet = book.add_worksheet()
        sheet.write_column(0, 0, ["t", 0, 0.5, 1, 1.5], book.add_format({"num_format": "h:mm:ss"}))
    assert values(read_table(path).table, 0) == [0, 43_200, 86_400, 129_600]


@pytest.mark.parametrize("kind", ["xlsx", OTHER_KINDS[0]])
def test_a_stray_cell_in_the_far_corner(tmp_path, slopewise, kind):
    with xlsxwriter.Workbook(path := tmp_path / "book.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_column(0, 0, ["x", *X])
        sheet.write_column(0, 1, ["y", *Y])
        sheet.write("XFD1048576", "oops")
    table = read_table(path if kind == "xlsx" else converted_by_libreoffice(path, kind)).table
    assert (len(table.columns), values(table, 0), values(table, 1)) == (2, X, Y)


def test_parquet_columns_of_unusual_types_keep_their_values(tmp_path):
    data = {
        "id": pl.Series([Decimal("12345678901234567890123")], dtype=pl.Decimal(30, 0)),
        "price": pl.Series([Decimal("0.07")], dtype=pl.Decimal(9, 2)),
        "far": [date(9999, 12, 31)],
        "moment": [datetime(2024, 1, 2, 5, 30, tzinfo=timezone(timedelta(hours=5, minutes=30)))],
        "clock": [time(1, 2, 3)],
        "nested": [[1, 2]],
    }
    pl.DataFrame(data).write_parquet(path := tmp_path / "odd.parquet")
    reading = read_table(path)
    assert [cells[0] for cells in texts(reading.table).values()] == [
        "12345678901234567890123", "0.07", "9999-12-31", "2024-01-02", "1:02:03", ""
    ]  # fmt: skip
    assert [note.key for note in reading.notes] == ["unread_column"]


RECORDS = [{"x": x, "y": y} for x, y in zip(X, Y, strict=True)]


@pytest.mark.parametrize(
    "content",
    [
        json.dumps(RECORDS, indent=1),
        "\n".join(map(json.dumps, RECORDS)),
        json.dumps({"source": "lab", "data": RECORDS}),
        json.dumps({"x": X, "y": Y}, indent=1),
        json.dumps({"x": dict(enumerate(X)), "y": dict(enumerate(Y))}),
        json.dumps([{name: str(value) for name, value in record.items()} for record in RECORDS]),
    ],
    ids=["records", "lines", "wrapped", "columns", "pandas", "strings"],
)
def test_json(file, content):
    table = read_table(file(content, "data.json")).table
    assert ([*texts(table)], values(table, 0), values(table, 1)) == (["x", "y"], X, Y)


@pytest.fixture(params=["sav", "dta"])
def survey(request, tmp_path):
    frame = pl.DataFrame({"arm": [2.0, 1, 2, 1], "mood": [1.0, 3, 5, 4], "y": [7.0, 1, 9, 3]})
    labels = {"arm": {1: "placebo", 2: "drug"}, "mood": {1: "low", 5: "high"}}
    write = getattr(pyreadstat, f"write_{request.param}")
    write(frame, path := tmp_path / f"survey.{request.param}", variable_value_labels=labels)
    return path


def test_value_labels_name_the_levels_in_the_order_of_their_codes(survey, slopewise):
    assert texts(read_table(survey).table)["mood"] == ["1", "3", "5", "4"]
    result = slopewise.fit(survey, "--x", "arm", "--y", "y")
    assert {c["term"]: c["estimate"] for c in result["coefficients"]} == {"Intercept": 2, "arm[drug]": 6}


def test_a_file_that_is_cut_short_is_refused(survey):
    survey.write_bytes(survey.read_bytes()[:300])
    with pytest.raises(InputError, match="damaged or cut short"):
        read_table(survey)


def test_a_variable_without_a_name_does_not_crash_the_process(tmp_path):
    pyreadstat.write_sav(pl.DataFrame({"x": X, "y": Y}), path := tmp_path / "a.sav")
    path.write_bytes(path.read_bytes().replace(b"X       ", bytes(8)))
    with pytest.raises(InputError, match="damaged or cut short"):
        read_table(path)
