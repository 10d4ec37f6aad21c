"""Every feature through the window, the command line and `fit()`, on the same skewed data."""

import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import polars as pl

from model import fit
from model.api.fitting import _words
from model.cli.arguments import parse
from model.cli.choices import with_choices
from model.cli.preparing import prepared
from model.files.writing.exports import EXPORTS

from .desk import close_window, open_window, response
from .measuring import heading, median_ms, row

SIZES = (300, 300_000)
ONE, MANY = {"x": "dose"}, {"x": ["dose", "age", "mass", "site"]}
FEATURES = {
    "A line": ONE,
    "Four predictors, with a category": MANY,
    "A cubic, weighted": ONE | {"degree": 3, "weights": "1/sd^2"},
    "A formula and a filter": {"column": "z=log(dose)*age", "where": "mass>55", "x": "z"},
    "A season": {"x": ["day", "month(day)"]},
    "Huber": MANY | {"method": "huber"},
    "Quantile": MANY | {"method": "quantile"},
    "Lasso": MANY | {"method": "lasso"},
    "Ridge": MANY | {"method": "ridge"},
    "Deming": ONE | {"method": "deming"},
    "York": ONE | {"sd": "sd", "x_sd": "u"},
    "A named curve": ONE | {"curve": "michaelis-menten"},
    "A typed curve, and a derived value": ONE | {"curve": "a*x/(b+x)+c", "derive": "k=a/b"},
    "A fit for each group": ONE | {"by": "site"},
    "A curve for each group": ONE | {"by": "site", "curve": "michaelis-menten"},
    "HC3": MANY | {"robust": "HC3"},
    "Clusters": MANY | {"cluster": "batch"},
    "Newey-West": MANY | {"newey_west": 12},
    "200 resamples": MANY | {"bootstrap": 200},
    "200 resamples of Huber": ONE | {"bootstrap": 200, "method": "huber"},
    "200 resamples of a quantile": ONE | {"bootstrap": 200, "method": "quantile"},
    "200 resamples of a curve": ONE | {"bootstrap": 200, "curve": "michaelis-menten"},
    "Best subsets": MANY | {"select": "best"},
    "A kept model": MANY | {"keep": "small=dose"},
    "Held-out rows": MANY | {"hold_out": 0.2},
    "An unknown": ONE | {"unknown": "12 13"},
}
WRITTEN = {"figure": ".png", "report": ".html", "residuals": ".csv", "data": ".xlsx", "r": ".R"}


def make_frame(rows):
    random = np.random.default_rng(rows)
    dose, age, site = (
        random.lognormal(1, 0.7, rows),
        random.uniform(20, 70, rows),
        random.integers(6, size=rows),
    )
    columns = {
        "dose": dose,
        "age": age,
        "mass": random.gamma(30, 2.4, rows),
        "site": np.array([*"ABCDEF"])[site],
        "batch": random.integers(40, size=rows),
        "day": np.datetime64("2020-01-01") + random.integers(1500, size=rows).astype("m8[D]"),
        "sd": random.uniform(0.5, 2, rows),
        "u": random.uniform(0.01, 0.05, rows),
        "y": 30 * dose / (4 + dose) + 0.02 * age + 0.2 * site + random.standard_t(4, rows),
    }
    return pl.DataFrame(columns)


def command_ms(*arguments):
    return median_ms(
        lambda: subprocess.run([sys.executable, "main.py", *arguments], capture_output=True, check=True), 1
    )


def in_window(user, opened, words):
    """The choices are made as one edit, and are done when every figure and plot is current."""
    arguments = parse(["fit", "-", *words])
    user.session.load(opened)
    user.settle()
    chosen = with_choices(prepared(opened, arguments), arguments)
    panel = (
        "calibrate"
        if chosen.unknowns
        else "compare"
        if chosen.kept
        else "score"
        if arguments.hold_out
        else "residuals"
    )
    user.session.show(panel=panel)
    user.settle()
    return response(user, lambda: user.session.edit("Choose", lambda _: chosen))[1]


def measure(user, rows, folder):
    (frame := make_frame(rows)).write_csv(path := folder / f"{rows}.csv", float_precision=5)
    user.session.mark_saved(user.session.history.revision)
    user.open(path)
    opened = with_choices(user.state.document, parse(["fit", "-", "--y=y", "--x=age"]))
    for title, options in FEATURES.items():
        words = [word for name, value in (options | {"y": "y"}).items() for word in _words(name, value)]
        window = np.median([in_window(user, opened, words) for _ in range(3 if rows < 1000 else 1)])
        script = median_ms(
            lambda options=options: fit(frame, "y", **options).coefficients, 3 if rows < 1000 else 1
        )
        yield title, float(window), command_ms("fit", path, *words), script
    in_window(user, opened, words := ["--y=y", "--x=dose"])
    for name, suffix in WRITTEN.items():
        target = folder / f"{name}{suffix}"
        window = response(user, lambda n=name, t=target: user.window.exporting.write(EXPORTS[n], t))[1]
        yield (
            f"Export {target.name}",
            window,
            command_ms("export", path, name, *words, "--output", target),
            "",
        )


def main(folder):
    user = open_window()
    small, large = ([*measure(user, rows, folder)] for rows in SIZES)
    close_window(user)
    heading("Feature", *(f"{rows:,}: {way} ms" for rows in SIZES for way in ("window", "command", "fit()")))
    for few, many in zip(small, large, strict=True):
        row(*few, *many[1:])


with tempfile.TemporaryDirectory() as scratch:
    main(Path(scratch))
