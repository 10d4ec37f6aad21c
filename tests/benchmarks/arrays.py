"""The estimator classes, beside scipy, scikit-learn and statsmodels."""

import time

import numpy as np
import statsmodels.api as sm
from scipy.stats import linregress
from sklearn import linear_model

from model import LinearRegression, SimpleLinearRegression

from .measuring import MILLION, heading, make_columns, median_ms, row


def arrays(rows, predictors, noise=1.0):
    *columns, y = make_columns(rows, predictors, noise).values()
    return np.column_stack(columns), y


def compare(title, ours, peer_name, peer):
    time.sleep(0.5)  # Each library's BLAS threads spin for a while, and would slow the other's.
    mine = median_ms(ours, 9)
    time.sleep(0.5)
    theirs = median_ms(peer, 9)
    row(title, f"{mine:.3g}", peer_name, f"{theirs:.4g}", theirs / mine)


def main():
    heading("Arrays", "Slopewise ms", "Peer", "Peer ms", "Times faster")
    for rows in (100, MILLION, 10 * MILLION):
        x, y = make_columns(rows).values()
        compare(
            f"{rows:,} x 1",
            lambda x=x, y=y: SimpleLinearRegression().fit(x, y),
            "linregress",
            lambda x=x, y=y: linregress(x, y),
        )
    for shape in ((100, 10), (200_000, 10), (MILLION, 10), (20_000, 100), (200_000, 100)):
        data = arrays(*shape)
        peer = linear_model.LinearRegression()
        compare(
            "{:,} x {}".format(*shape),
            lambda d=data: LinearRegression().fit(*d),
            "scikit-learn",
            lambda d=data, p=peer: p.fit(*d),
        )
    x, y = arrays(MILLION, 10)
    hard = {
        "1,000,000 x 10, ill-conditioned": (x[:, :1] + 1e-6 * x, y),
        "1,000,000 x 10, near-perfect": arrays(MILLION, 10, 1e-10),
        "1,000,000 x 1, near-perfect": arrays(MILLION, 1, 1e-10),
    }
    for title, data in hard.items():
        design = sm.add_constant(data[0])
        compare(
            title,
            lambda d=data: LinearRegression().fit(*d),
            "statsmodels",
            lambda d=data, x=design: sm.OLS(d[1], x).fit(),
        )


main()
