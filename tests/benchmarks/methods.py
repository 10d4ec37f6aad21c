"""Huber's fit and a wide, ill-conditioned fit, from columns in memory to estimates and errors."""

import numpy as np
from sklearn.linear_model import HuberRegressor

from tests.model.helpers import infer

from .measuring import MILLION, heading, make_columns, median_ms, row


def compare(title, columns, method, peer_name, peer):
    names = [name for name in columns if name != "y"]
    x = np.column_stack([columns[name] for name in names])
    ours = median_ms(lambda: infer(columns, *names, method=method).std_errors, 3)
    theirs = median_ms(lambda: peer(x, columns["y"]), 3)
    row(title, ours, peer_name, theirs, f"{theirs / ours:.3g}")


def main():
    heading("Fit", "Slopewise ms", "Peer", "Peer ms", "Times faster")
    random = np.random.default_rng(1)
    for rows, predictors in ((100, 1), (10_000, 10), (MILLION, 1), (MILLION, 10)):
        clean = make_columns(rows, predictors)
        wild = clean | {"y": clean["y"] + 50 * (random.random(rows) < 0.05)}
        for name, columns in (("normal errors", clean), ("5% wild", wild)):
            title = f"Huber, {rows:,} x {predictors}, {name}"
            compare(title, columns, "huber", "scikit-learn", HuberRegressor().fit)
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
