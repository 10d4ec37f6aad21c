"""Groups, errors for dependent rows, selection, penalties and quantiles: `fit()` on columns in memory."""

import subprocess
import tempfile
import warnings
from pathlib import Path

import numpy as np
import statsmodels.api as sm
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LassoCV, RidgeCV

from model import fit

from .measuring import MILLION, has_r, heading, make_columns, median_ms, row

warnings.simplefilter("ignore", ConvergenceWarning)  # The peer's, on collinear data.
R_PEERS = {
    "rq": 'summary(quantreg::rq(y ~ x, method = if (length(y) > 5000) "pfn" else "br"), se = "nid")',
    "cv.glmnet": "glmnet::cv.glmnet(x, y)",
    "lm.fit in a loop": "replicate(2000, { i <- sample.int(length(y), replace = TRUE); "
    ".lm.fit(ones[i, ], y[i])$coefficients })",
    "step": "step(lm(y ~ ., d), trace = 0, k = log(length(y)))",
    "leaps": "summary(leaps::regsubsets(x, y, nvmax = 30))",
}


def in_r(name, x, y):
    """The clock runs inside R, once the data and the packages are loaded."""
    package = R_PEERS[name].partition("::")[0].rpartition("(")[2] if "::" in R_PEERS[name] else "stats"
    if not has_r(package):
        return np.nan
    with tempfile.TemporaryDirectory() as folder:
        np.column_stack([y, x]).T.tofile(path := Path(folder) / "data")
        script = f"""suppressMessages(library({package}))
            all <- matrix(readBin("{path}", "double", {x.size + len(y)}), {len(y)})
            y <- all[, 1]; x <- all[, -1, drop = FALSE]; ones <- cbind(1, x); d <- data.frame(y, x)
            once <- function() {{ t <- Sys.time(); {R_PEERS[name]}
                1000 * as.numeric(Sys.time() - t, units = "secs") }}
            first <- once(); cat("\\n", if (first > 3000) first else median(replicate(3, once())))"""
        try:
            done = subprocess.run(["Rscript", "-e", script], capture_output=True, text=True, timeout=150)
        except subprocess.TimeoutExpired:
            return np.nan
    return np.nan if done.returncode else float(done.stdout.split()[-1])


def by_statsmodels(kind, **settings):
    return lambda x, y: sm.OLS(y, sm.add_constant(x)).fit(cov_type=kind, cov_kwds=settings).bse


def compare(title, columns, options, peers):
    """A peer is a function, or None for one of R's. The row has the fastest."""
    names = [name for name in columns if name.startswith("x")]
    x, y = np.column_stack([columns[name] for name in names]), columns["y"]
    ours = median_ms(lambda: fit(columns, "y", names, **options).coefficients, 3)
    times = {
        name: median_ms(lambda peer=peer: peer(x, y), 3) if peer else in_r(name, x, y)
        for name, peer in peers.items()
    }
    peer = min(times, key=lambda name: np.nan_to_num(times[name], nan=np.inf))
    row(f"{title}, {len(y):,} x {len(names)}", ours, peer, times[peer], f"{times[peer] / ours:.3g}")


def collinear(columns):
    return columns | {name: columns["x0"] + 0.01 * values for name, values in columns.items() if name != "y"}


def sparse(rows, predictors):
    """A third of the predictors matter."""
    columns = make_columns(rows, predictors)
    noise = np.random.default_rng(5).normal(size=rows)
    return columns | {"y": noise + sum(columns[f"x{j}"] for j in range(0, predictors, 3)) / 10}


def main():
    heading("Work", "Slopewise ms", "Fastest peer", "Peer ms", "Times faster")
    chance, lassos = np.random.default_rng(1), {"LassoCV": LassoCV(cv=10).fit, "cv.glmnet": None}
    for rows in (200, MILLION):
        columns = make_columns(rows, 10)
        compare("Lasso", columns, {"method": "lasso"}, lassos)
        compare("Lasso, collinear", collinear(columns), {"method": "lasso"}, lassos)
        compare("Ridge", columns, {"method": "ridge"}, {"RidgeCV": RidgeCV(np.geomspace(1e-3, 1e6, 100)).fit})
        for count in (20, rows // 5):
            labels = chance.integers(count, size=rows)
            peer = {"statsmodels": by_statsmodels("cluster", groups=labels)}
            compare(f"{count:,} clusters", columns | {"c": labels}, {"cluster": "c"}, peer)
        compare(
            "Newey-West, lag 24",
            columns,
            {"newey_west": 24},
            {"statsmodels": by_statsmodels("HAC", maxlags=24)},
        )
        compare("Median", columns, {"method": "quantile"}, {"rq": None})
        ties = {name: np.round(values / 4) for name, values in columns.items()}
        compare("Median, many ties", ties, {"method": "quantile"}, {"rq": None})
        for count in (4, min(rows // 20, 40)):
            labels, few = chance.integers(count, size=rows), make_columns(rows, 2)

            def each(x, y, labels=labels, count=count):
                return [by_statsmodels("nonrobust")(x[labels == i], y[labels == i]) for i in range(count)]

            compare(
                f"{count} groups, with tests",
                few | {"g": labels},
                {"by": "g"},
                {"statsmodels, no tests": each},
            )
    for rows in (200, 10_000):
        compare("2,000 resamples", make_columns(rows, 10), {"bootstrap": 2000}, {"lm.fit in a loop": None})
    for rows in (200, 100_000):
        columns = sparse(rows, 30)
        compare("Stepwise", columns, {"select": "stepwise"}, {"step": None})
        compare("Best subsets", columns, {"select": "best"}, {"leaps": None})
        noise = collinear(columns) | {"y": chance.normal(size=rows)}
        compare("Best subsets of collinear noise", noise, {"select": "best"}, {"leaps": None})


main()
