"""The other methods, curves and a wide fit, from columns in memory to estimates and errors."""

from functools import partial

import numpy as np
from scipy.optimize import curve_fit
from sklearn.linear_model import HuberRegressor

from tests.model.helpers import infer
from tests.model.random_curves import SHAPES

from .measuring import MILLION, heading, make_columns, median_ms, row


def compare(title, columns, method, peer_name, peer):
    names = [name for name in columns if name != "y"]
    x = np.column_stack([columns[name] for name in names])
    ours = median_ms(lambda: infer(columns, *names, method=method).std_errors, 3)
    theirs = median_ms(lambda: peer(x, columns["y"]), 3)
    row(title, ours, peer_name, theirs, f"{theirs / ours:.3g}")


def curves():
    """The peer is given starts that are 20% off the truth, and Slopewise none."""
    truths = {"decay": (1, 4, 2.5), "4pl": (0.2, 3, 3, 1.5), "gaussian": (1, 4, 6, 0.8)}
    for rows in (100, 1000, MILLION):
        for key, truth in truths.items():
            chance, shape = np.random.default_rng(2), SHAPES[key]
            x = chance.uniform(0, 10, rows)
            y = shape(x, *truth) + chance.normal(0, 0.2, rows)
            ours = median_ms(lambda key=key, x=x, y=y: infer({"x": x, "y": y}, "x", curve=key).std_errors, 3)
            theirs = median_ms(partial(curve_fit, shape, x, y, np.array(truth) * 1.2), 3)
            row(f"{key}, {rows:,} rows", ours, "curve_fit", theirs, f"{theirs / ours:.3g}")


def errors_in_x():
    for rows in (100, MILLION):
        columns = make_columns(rows) | {"s": np.full(rows, 0.5), "t": np.linspace(0.5, 1, rows)}
        for name, options in (("York", {"sd": "t", "x_sd": "s"}), ("Deming", {"method": "deming"})):
            ours = median_ms(lambda options=options, c=columns: infer(c, "x", **options).std_errors, 3)
            row(f"{name}, {rows:,} rows", ours, "", "", "")


def main():
    heading("Fit", "Slopewise ms", "Peer", "Peer ms", "Times faster")
    random = np.random.default_rng(1)
    for rows, predictors in ((100, 1), (10_000, 10), (MILLION, 1), (MILLION, 10)):
        clean = make_columns(rows, predictors)
        wild = clean | {"y": clean["y"] + 50 * (random.random(rows) < 0.05)}
        for name, columns in (("normal errors", clean), ("5% wild", wild)):
            title = f"Huber, {rows:,} x {predictors}, {name}"
            compare(title, columns, "huber", "scikit-learn", HuberRegressor().fit)
    curves()
    errors_in_x()
    wide = make_columns(3000, 399)
    wide |= {name: wide["x0"] + 1e-6 * values for name, values in wide.items() if name != "y"}
    compare(
        "Least squares, 3,000 x 400, ill-conditioned",
        wide,
        "least-squares",
        "a bare QR",
        lambda x, y: np.linalg.qr(np.column_stack([x, y]), "r"),
    )


main()
