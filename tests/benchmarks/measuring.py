"""Generated data, clocks and the printing of rows."""

import shutil
import statistics
import subprocess
import time

import numpy as np

MILLION = 1_000_000


def make_columns(rows, predictors=1, noise=1.0, seed=0):
    random = np.random.default_rng(seed)
    columns = {f"x{j}" if predictors > 1 else "x": random.normal(10, 3, rows) for j in range(predictors)}
    y = 5 + noise * random.normal(size=rows)
    for values in columns.values():
        y += random.normal(1, 1) * values
    return columns | {"y": y}


def median_ms(work, repeats=5):
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        times.append(1000 * (time.perf_counter() - start))
    return statistics.median(times)


def has_r(*packages):
    script = ";".join(f"library({package})" for package in packages)
    return (
        shutil.which("Rscript")
        and not subprocess.run(["Rscript", "-e", script], capture_output=True).returncode
    )


def heading(*titles):
    print("|", " | ".join(titles), "|\n|" + "---|" * len(titles), flush=True)


def row(*cells):
    texts = (
        f"{cell:,.{1 if cell < 100 else 0}f}" if isinstance(cell, float) else str(cell) for cell in cells
    )
    print("|", " | ".join(texts), "|", flush=True)
