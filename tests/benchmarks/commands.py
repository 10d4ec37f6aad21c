"""`slopewise fit` as a whole process, beside R's fread and lm."""

import subprocess
import sys
import tempfile
from pathlib import Path

import polars as pl

from .measuring import MILLION, has_r, heading, make_columns, median_ms, row

R_SCRIPT = (
    "d <- data.table::fread(commandArgs(TRUE)[1], dec = commandArgs(TRUE)[2],"
    " nThread = parallel::detectCores());"
    "print(summary(lm(reformulate(commandArgs(TRUE)[-(1:2)], 'y'), d)))"
)
PANDAS_SCRIPT = (
    "import sys, pandas, statsmodels.api as sm; d = pandas.read_csv(sys.argv[1]);"
    "print(sm.OLS(d['y'], sm.add_constant(d[sys.argv[2:]])).fit().summary())"
)


def timed(*command, repeats=5):
    return median_ms(lambda: subprocess.run(command, capture_output=True, check=True), repeats)


def main(folder):
    frame, with_r = pl.DataFrame(make_columns(MILLION, 10)), has_r("data.table")
    with_ids = frame.select(pl.format("S{}", pl.int_range(pl.len())).alias("id"), pl.all())
    gaps = frame.select(pl.when(pl.all().hash() % 200 > 0).then(pl.all()))
    files = {
        "100 x 11": (frame.head(100), {}),
        "1,000,000 x 11, 6 decimals": (frame, {}),
        "1,000,000 x 11, 17 digits": (frame, {"float_precision": None}),
        "6 decimals, semicolons, decimal commas, text ID": (
            with_ids,
            {"separator": ";", "decimal_comma": True},
        ),
        "6 decimals, 0.5% NA": (gaps, {"null_value": "NA"}),
        "whole numbers": ((frame * 1000).cast(pl.Int64), {}),
        "10,000,000 x 11, 6 decimals": (pl.concat([frame] * 10), {}),
        "5,000 x 2,000, 6 decimals": (pl.DataFrame(make_columns(5000, 1999)), {}),
    }
    names = [f"x{j}" for j in range(10)]
    heading("File", "Slopewise ms", "R ms", "Times faster than R", "pandas + statsmodels ms")
    for title, (data, options) in files.items():
        data.write_csv(path := folder / "data.csv", **{"float_precision": 6} | options)
        repeats = 1 if len(data) > MILLION else 5
        ours = timed(
            sys.executable, "main.py", "fit", path, *(f"--x={name}" for name in names), repeats=repeats
        )
        decimal = "," if "decimal_comma" in options else "."
        r = timed("Rscript", "-e", R_SCRIPT, path, decimal, *names, repeats=repeats) if with_r else ""
        pandas = timed(sys.executable, "-c", PANDAS_SCRIPT, path, *names, repeats=3) if data is frame else ""
        row(title, ours, r, r and r / ours, pandas)


with tempfile.TemporaryDirectory() as scratch:
    main(Path(scratch))
