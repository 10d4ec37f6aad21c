"""The window's memory, from Linux's own account of the process."""

import re
import subprocess
import sys
from pathlib import Path

import numpy as np

from .desk import SCRATCH, close_window, open_window
from .measuring import heading, row

WRITE = (
    "import sys, polars; from tests.benchmarks.measuring import make_columns;"
    "polars.DataFrame(make_columns(int(sys.argv[1]), int(sys.argv[2])))"
    ".write_csv(sys.argv[3], float_precision=6)"
)


def megabytes(field):
    return int(re.search(rf"{field}:\s*(\d+)", Path("/proc/self/status").read_text())[1]) / 1000


def measure(rows, predictors):
    user, folder = open_window(), Path(SCRATCH.name)
    for size in (10, rows):
        subprocess.run(
            [sys.executable, "-c", WRITE, str(size), str(predictors), folder / f"{size}.csv"], check=True
        )
    user.open(folder / "10.csv")
    idle = megabytes("VmRSS")
    user.open(folder / f"{rows}.csv")
    peak, model, random, marks = megabytes("VmHWM") - idle, user.table.model(), np.random.default_rng(0), []
    for edit in range(1, 10_001 if predictors == 1 and rows < 2_000_000 else 0):
        model.setData(model.index(int(random.integers(rows)), 1), f"{random.normal(15):.3f}")
        if edit % 50 == 0:
            user.settle()
        if edit in (1000, 5000, 10_000):
            marks.append(f"{megabytes('VmRSS') - idle:.0f}")
    row(f"{rows:,} x {predictors + 1}", 8e-6 * rows * (predictors + 1), idle, peak, " / ".join(marks))
    close_window(user)


if sys.argv[1:]:
    measure(*map(int, sys.argv[1:]))
elif sys.platform == "linux":
    heading(
        "CSV", "Numbers MB", "Idle MB", "Peak above idle MB", "Above idle after 1,000 / 5,000 / 10,000 edits"
    )
    for shape in (("1000000", "1"), ("1000000", "10"), ("10000000", "1")):
        subprocess.run([sys.executable, "-m", "tests.benchmarks.memory", *shape], check=True)
