"""Python, R and LibreOffice run the code that is written for random models, and must predict the same."""

import csv
import random
import subprocess
from datetime import date, timedelta

import pytest
import xlsxwriter

from model.base.errors import InputError
from model.files.writing.spreadsheet_formula import spreadsheet_formula
from model.reading.reader import read_table
from model.workspace.document import Document
from model.workspace.state import State
from tests.benchmarks.measuring import has_r
from tests.conftest import converted_by_libreoffice, needs_libreoffice, needs_r
from tests.model.helpers import spec_of, to_digits

ROWS, SEEDS = 60, range(50)
OTHER_FITS = [
    "--x a --x b --by g",
    "--x a --by done --method huber --weights b",
    "--x a --by g --curve power",
    "--x a --x b --x a:g --method quantile --quantile 0.3",
    "--x a --x a^2 --x g --x share --method lasso --penalty 0.05",
    "--x a --x day --weights b --method ridge",
    "--x a --x day --newey-west",
    "--x a --by done --cluster clock",
    "--x a --x b --x share --select best --cluster g",
]
ALL_SEEDS = range(-len(OTHER_FITS), 50)
NUMBERS = ["a", "b", "log(a)", "sqrt(b)", "1/a", "clock", "share", "day", "stamp", "done"]
FORMULAS = [
    "(a - 32) * 5 / 9",
    "-a^2 + 2^-b",
    "exp(a / 9) - ln(b) * log10(a) / log2(b + 1)",
    "sqrt(abs(a - b))",
    "sin(a) + cos(b) * tan(share) - asin(share) + acos(share) * atan(a)",
    "min(a, b, 5) - max(a, 2 * b)",
    "round(a * 10) + round(b, 1)",
    'if(g = "low" or a > b and not done, a, -b)',
    "(a > 5) = true",
    "(a - mean(a)) / sd(b)",
    'if(g != "a ""b""", "one", "other")',
    "year(day) + month(stamp) * weekday(day) + hour(day + share)",
    "day - date(2023, month(day), 1)",
    'day >= "2023-09-01"',
    "clock / 3600",
]


def _records():
    """Each cell is given as a file spells it, and as a spreadsheet holds it."""
    chance = random.Random(0)
    for _ in range(ROWS):
        seconds, percent = chance.randrange(30_000, 60_000), chance.randint(1, 99)
        day, stamp = (date(2023, 1, 1) + timedelta(chance.randrange(700)) for _ in "ab")
        done, level = chance.random() < 0.5, chance.choice(["low", "Low", 'a "b"'])
        a, b, y = (round(chance.uniform(1, 9), 2) for _ in "aby")
        yield {
            "a": (a, a),
            "b": (b, b),
            "g": (level, level),
            "clock": (timedelta(seconds=seconds), seconds / 86_400),
            "share": (f"{percent}%", percent / 100),
            "day": (day, (day - date(1899, 12, 30)).days),
            "stamp": (f"{stamp:%Y%m%d}", int(f"{stamp:%Y%m%d}")),
            "done": (str(done).upper(), done),
            "y": (y + 20, y + 20),
        }


RECORDS = [*_records()]


def random_model(seed):
    if seed < 0:
        return ["--y", "y", *OTHER_FITS[seed].split()]
    if seed == 0:
        return ["--y", "y", "--x", "a:b", "--x", "a:g"]
    chance = random.Random(seed)
    if seed >= 25:
        columns = [
            "--column",
            f"u={FORMULAS[seed % len(FORMULAS)]}",
            "--column",
            "v=a * b",
            "--column",
            "w=v^2",
        ]
        terms = ["u", *chance.sample(["w", "log10(v)", "day", "month(day)", "weekday(stamp)"], 2)]
        per = chance.choice(["year", "month", "hour"])
        return ["--y", chance.choice(["y", "log10(y)"]), *columns, *(f"--x={t}" for t in terms), "--per", per]
    terms = chance.sample([*NUMBERS, "g"], chance.randint(1, 3))
    terms += [
        ":".join(chance.sample(["a", "b", "g", "share", "done"], 2)) for _ in range(chance.randint(0, 2))
    ]
    options = chance.choice([[], [], ["--no-intercept"], ["--weights", "b"]])
    options += ["--degree", 2] if terms[0] in ("a", "clock", "day") else []
    return ["--y", chance.choice(["y", "y", "log(y)", "1/y"]), *(f"--x={term}" for term in terms), *options]


@pytest.fixture
def data(tmp_path):
    with (path := tmp_path / "data.csv").open("w", newline="") as file:
        csv.writer(file).writerows([RECORDS[0], *([text for text, _ in r.values()] for r in RECORDS)])
    return path


@pytest.fixture
def written(slopewise, data):
    def write(what, name, seed):
        slopewise.output("export", data, what, "--output", data.with_name(name), *random_model(seed))
        return data.with_name(name).read_text("utf-8")

    return write


@pytest.fixture
def predicted(slopewise, data):
    return lambda seed: [
        float(r["fitted"]) for r in slopewise.rows("predict", data, data, *random_model(seed))
    ]


@needs_libreoffice
def test_the_spreadsheet_formula(written, predicted, tmp_path):
    width = len(RECORDS[0])
    with xlsxwriter.Workbook(path := tmp_path / "book.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, RECORDS[0])
        sheet.write_row(1, 0, [held for _, held in RECORDS[0].values()])
        for place, seed in enumerate(ALL_SEEDS):
            sheet.write_formula(1, width + place, written("formula", "f.txt", seed).strip(), None, "")
    _, found = csv.reader(converted_by_libreoffice(path, "csv").read_text("utf-8").splitlines())
    assert [*map(float, found[width:])] == to_digits([predicted(seed)[0] for seed in ALL_SEEDS], 9)


@needs_r
def test_the_r_script(written, predicted, tmp_path):
    back = {"y": "identity", "log(y)": "exp", "1/y": "(function(v) 1 / v)", "log10(y)": "10^"}
    with (script := tmp_path / "all.R").open("w", encoding="utf-8") as file:
        for seed in SEEDS:
            fitted = f"{back[random_model(seed)[1]]}(fitted(fit))"
            file.write(
                f'{written("r", f"{seed}.R", seed)}\ncat("\\nfitted", sprintf("%.17g", {fitted}), "\\n")\n'
            )
    out = subprocess.run(["Rscript", script], capture_output=True, text=True, check=True, cwd=tmp_path).stdout
    lines = [line.split()[1:] for line in out.splitlines() if line.startswith("fitted ")]
    for seed, line in zip(SEEDS, lines, strict=True):
        assert [*map(float, line)] == to_digits(predicted(seed), 7), random_model(seed)


@pytest.mark.parametrize("seed", ALL_SEEDS)
def test_the_python_function(written, predicted, data, seed):
    exec(written("python", "f.py", seed), scope := {})
    function, table = scope["predict"], read_table(data).table
    first = {c.name: c.text(0) if c.kind == "text" else c.values.at(0) for c in table.columns}
    wanted = function.__code__.co_varnames[: function.__code__.co_argcount]
    assert function(*(first[name] for name in wanted)) == to_digits(predicted(seed)[0], 9)


MORE_FOR_R = [
    "--x a --x b --bootstrap 2000 --method huber",
    "--x a --curve A*exp(B*a) --robust HC3",
    "--x a --curve A*exp(B*a) --robust HC1 --weights b",
    "--x a --method quantile --quantile 0.999",
]


@pytest.mark.skipif(not has_r("quantreg", "sandwich"), reason="R lacks quantreg or sandwich")
@pytest.mark.parametrize("options", [*OTHER_FITS, *MORE_FOR_R])
def test_the_r_script_of_other_fits_and_errors(slopewise, data, options):
    """For groups, the last one is left in R's variables."""
    arguments, is_random = ["--y=y", *options.split()], "--bootstrap" in options
    slopewise.output("export", data, "r", "--output", script := data.with_name("fit.R"), *arguments)
    ending = 'cat("\\nfound", sprintf("%.17g", c(coef(fit), if (exists("ends")) ends[, 2] - ends[, 1])))'
    script.write_text(script.read_text("utf-8") + ending, "utf-8")
    out = subprocess.run(["Rscript", script], capture_output=True, text=True, check=True).stdout
    result = slopewise.fit(data, *arguments)
    ours = result.get("groups", [result])[-1]["coefficients"]
    wanted = [c["estimate"] for c in ours] + [c["ci_high"] - c["ci_low"] for c in ours if c["ci_low"]]
    assert [*map(float, out.rpartition("found")[2].split())] == to_digits(wanted, 1 if is_random else 5)


def fit_of(path, *terms):
    table = read_table(path).table
    return State.solved(Document(table, spec_of(table, *terms))).required().fit


def test_the_formula_follows_a_decimal_comma(data):
    fit = fit_of(data, "a", "g")
    assert spreadsheet_formula(fit, ",") == spreadsheet_formula(fit).replace(",", ";").replace(".", ",")


def test_a_formula_too_long_for_excel_is_refused(columns_file):
    path = columns_file(g=[f"level number {i // 2}" for i in range(300)], y=[i * i % 13 for i in range(300)])
    with pytest.raises(InputError, match="8,192 characters"):
        spreadsheet_formula(fit_of(path, "g"))
