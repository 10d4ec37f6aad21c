"""Each export is read back. Where R or LibreOffice is installed, they run the code that is written."""

import csv
import json
import subprocess
import zipfile
from xml.etree import ElementTree

import numpy as np
import pytest
import xlsxwriter
from python_calamine import CalamineWorkbook

from gui.export.headless import draw
from model.data import edits
from model.data.column import Cells
from model.data.table import Flag
from model.files.writing.contents import Request
from model.files.writing.exports import EXPORTS
from model.reading.reader import read_table
from model.workspace.document import Document
from model.workspace.state import State
from tests.conftest import converted_by_libreoffice, needs_libreoffice, needs_r
from tests.model.helpers import spec_of, texts, to_digits, values
from tests.model.test_against_r import DATA, NEW, R

MODELS = [
    ["--y", "log(y)", "--x", "a", "--x", "g", "--x", "sqrt(b)", "--x", "a:g", "--degree", "2"],
    ["--y", "1/y", "--x", "1/a", "--x", "k", "--category", "k", "--no-intercept"],
    ["--y", "y^2", "--x", "b", "--degree", "5"],
]
HOSTILE = ["=1+1", "<b>p<0.05 & 100%_|", 'a"); system("x', "-2+3\\"]


@pytest.fixture
def export(slopewise, tmp_path):
    def run(data, what, name, *arguments):
        slopewise.output("export", data, what, "--output", tmp_path / name, *arguments)
        return tmp_path / name

    return run


@pytest.fixture
def hostile(tmp_path):
    with (path := tmp_path / "hostile.csv").open("w", newline="") as file:
        csv.writer(file).writerows([HOSTILE[:3], *([i, HOSTILE[i % 2 * 3], i * i % 7] for i in range(9))])
    return path, "--x", "1", "--x", "2", "--y", "3"


def rows_of(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file))


def test_coefficients_round_trip_exactly_in_every_format(export, slopewise):
    expected = [[*c.values()] for c in slopewise.fit(DATA, *MODELS[0])["coefficients"]]
    assert [
        [*c.values()]
        for c in json.loads(export(DATA, "coefficients", "c.json", *MODELS[0]).read_bytes())["coefficients"]
    ] == expected
    header, *rows = rows_of(export(DATA, "coefficients", "c.csv", *MODELS[0]))
    assert header[7:] == ["response", "n", "rows_edited", "rows_excluded"]
    assert [[row[0], *map(float, row[1:7])] for row in rows] == expected
    with CalamineWorkbook.from_path(export(DATA, "coefficients", "c.xlsx", *MODELS[0])) as book:
        rows = book.get_sheet_by_index(0, load_merged_cells=False).to_python()
    assert [row[:7] for row in rows[1:]] == expected


def test_names_stay_text(export, hostile):
    def exported(what, name):
        return export(hostile[0], what, name, *hostile[1:])

    assert rows_of(exported("coefficients", "c.csv"))[2][0] == "'=1+1"
    assert r"\<b\>p\<0.05 \& 100%\_\|\[=1+1\]" in exported("coefficients", "c.md").read_text("utf-8")
    assert r"\textless{}b\textgreater{}p\textless{}0.05 \& 100\%\_\textbar{}" in exported(
        "coefficients", "c.tex"
    ).read_text("utf-8")
    for what in ("coefficients", "residuals"):
        with zipfile.ZipFile(exported(what, "c.xlsx")) as book:
            sheet = ElementTree.fromstring(book.read("xl/worksheets/sheet1.xml"))
        assert "=1+1" in sheet.itertext() and not sheet.findall(".//{*}f")
    scope = {}
    exec(exported("python", "f.py").read_text("utf-8"), scope)
    assert np.isfinite(scope["predict"](1, HOSTILE[3]))
    saved = exported("data", "d.csv")
    assert not any(cell.startswith(("=", "-")) for row in rows_of(saved) for cell in row)
    assert texts(read_table(saved).table) == texts(read_table(hostile[0]).table)


@pytest.mark.parametrize("suffix", [".csv", ".xlsx"])
def test_saved_data_loses_no_cell_and_no_mark(file, tmp_path, suffix):
    source = (
        'id,when,note,x,y\n007,2024-01-02 03:04:05.250,"a, b",1.234,<LOD\n008,2024-01-03,,2.345,NA\n'
        + "009,2024-01-04,é,3.456,0.30000000000000004\n010,2024-01-05,z,4.567,1e-300\n"
    )
    table = edits.set_cells(read_table(file(source)).table, np.array([2]), {3: Cells(9.876)})
    table = edits.set_flag(table, np.array([1, 2]), Flag.EXCLUDED, True)
    EXPORTS["data"].run(
        Request(State.solved(Document(table, spec_of(table))), path := tmp_path / f"out{suffix}", draw)
    )
    again = read_table(path).table
    assert texts(again) == texts(table)
    assert (again.flagged(Flag.EXCLUDED).tolist(), again.changes.rows) == ([1, 2], 1)
    assert suffix == ".xlsx" or path.read_bytes().startswith(
        b"\xef\xbb\xbfid,when,note,x,y,slopewise_status\n"
    )


def test_a_large_workbook_is_written_by_another_process(export, columns_file):
    x = np.random.default_rng(0).normal(size=3000).tolist()
    assert values(read_table(export(columns_file(x=x, y=range(3000)), "data", "d.xlsx")).table, 0) == x


def predictions(slopewise, model):
    return [float(row["fitted"]) for row in slopewise.rows("predict", DATA, NEW, *model)]


@pytest.mark.parametrize("model", MODELS)
def test_the_python_function_reproduces_the_predictions(export, slopewise, model):
    scope = {}
    exec(export(DATA, "python", "f.py", *model).read_text("utf-8"), scope)
    function, (header, *rows) = scope["predict"], rows_of(NEW)
    wanted = function.__code__.co_varnames[: function.__code__.co_argcount]
    given = [
        {k: v if k == "g" else float(v) for k, v in zip(header, row, strict=True) if k in wanted}
        for row in rows
    ]
    assert [function(**row) for row in given] == to_digits(predictions(slopewise, model), 11)


def test_the_python_function_keeps_its_digits_with_timestamps(export, columns_file):
    scope, x = {}, [1.7e12 + i for i in range(5)]
    exec(
        export(columns_file(x=x, y=[4, 1, 0, 1, 4]), "python", "f.py", "--degree", 2).read_text("utf-8"),
        scope,
    )
    assert scope["predict"](1.7e12 + 5) == 9


@needs_r
@pytest.mark.parametrize(
    "model", [R["models"][i] for i in (5, 6, 9, 10, 11, 12)], ids=lambda m: m["arguments"]
)
def test_r_repeats_the_fit(export, model):
    script = export(DATA, "r", "fit.R", *model["arguments"].split())
    with script.open("a") as file:
        file.write('cat("\\nestimates", format(coef(fit), digits = 15))')
    out = subprocess.run(["Rscript", script], capture_output=True, text=True, check=True).stdout
    assert [*map(float, out.split("estimates")[1].split())] == to_digits(
        [c[0] for c in model["coefficients"]], 9
    )


@needs_r
def test_r_takes_hostile_names_as_text(export, hostile):
    script = export(hostile[0], "r", "fit.R", *hostile[1:])
    with script.open("a") as file:
        file.write('cat("\\nlevels", levels(d[[2]]))')
    out = subprocess.run(["Rscript", script], capture_output=True, text=True, check=True).stdout
    assert out.endswith(f"levels {HOSTILE[3]} {HOSTILE[0]}")


@needs_libreoffice
def test_a_spreadsheet_evaluates_the_formula(export, slopewise, tmp_path):
    header, first, _ = rows_of(NEW)
    with xlsxwriter.Workbook(path := tmp_path / "book.xlsx", {"strings_to_numbers": True}) as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, header)
        sheet.write_row(1, 0, first)
        for i, model in enumerate(MODELS):
            sheet.write_formula(
                1, 6 + i, export(DATA, "formula", "f.txt", *model).read_text("utf-8").strip(), None, ""
            )
    found = [float(cell) for cell in rows_of(converted_by_libreoffice(path, "csv"))[1][6:]]
    assert found == to_digits([predictions(slopewise, model)[0] for model in MODELS], 11)


@pytest.mark.parametrize("rows", [2, 3000])
def test_a_workbook_cuts_no_text_short(slopewise, columns_file, tmp_path, rows):
    path = columns_file(x=range(rows), y=range(rows), note=["a"] * (rows - 1) + ["b" * 32_768])
    refusal = slopewise.refusal("export", path, "data", "--output", tmp_path / "d.xlsx")
    assert f"Row {rows:,} of column 3 has more than the 32,767" in refusal and [*tmp_path.iterdir()] == [path]


@pytest.mark.parametrize("status", [["open", "closed", "open"], [1, 2, 3]])
def test_a_column_of_the_users_with_our_name_survives(columns_file, tmp_path, status):
    table = read_table(columns_file(x=[1, 2, 3], y=[2, 4, 7], slopewise_status=status)).table
    table = edits.set_flag(table, np.array([1]), Flag.EXCLUDED, True)
    EXPORTS["data"].run(
        Request(State.solved(Document(table, spec_of(table))), path := tmp_path / "out.csv", draw)
    )
    again = read_table(path).table
    assert (texts(again)["slopewise_status"], again.flagged(Flag.EXCLUDED).tolist()) == (
        [*map(str, status)],
        [1],
    )
