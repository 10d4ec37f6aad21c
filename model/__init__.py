"""This is Slopewise without its window. These names are for scripts."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from .api.estimators import LinearRegression, NotFittedError, SimpleLinearRegression
    from .api.fitting import FitResult, fit
    from .api.metrics import mean_absolute_error, mean_squared_error, r2_score, root_mean_squared_error

__all__ = [
    "FitResult",
    "LinearRegression",
    "NotFittedError",
    "SimpleLinearRegression",
    "fit",
    "mean_absolute_error",
    "mean_squared_error",
    "r2_score",
    "root_mean_squared_error",
]


def __getattr__(name: str) -> object:
    """Load numpy and the solver only when they are asked for, so that commands start quickly."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    if name in ("fit", "FitResult"):
        from .api import fitting

        return getattr(fitting, name)
    from .api import estimators, metrics

    return getattr(metrics, name, None) or getattr(estimators, name)
