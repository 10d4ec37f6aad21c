"""Each metric is listed here, with its JSON key and what it needs of a model."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from ..analyses.anova import overall_test
from ..base.arrays import ratio
from ..base.messages import tr
from ..methods.least_squares.fit import LeastSquaresFit
from ..methods.model import HasInfluence, Model
from ..uncertainty.inference import Inference
from .sheet import Entry, PValue, Share, Sheet


@dataclass(frozen=True)
class Metric:
    name: Callable[[Inference], str]
    value: Callable[[Any, Inference], Entry]
    """This is given the fit, which is of the type that it needs, and the inference."""
    needs: type = Model
    needs_sd: bool = False
    needs_errors: bool = False


def _of_scale(name: str, fit: Model) -> str:
    if fit.formula.response.power == 1:
        return name
    return tr("{metric} of {response}", metric=name, response=fit.scale_name)


def _if_uncentred(name: str, fit: Model) -> str:
    return name if fit.formula.intercept else tr("{metric} (uncentred)", metric=name)


def r_squared_name(fit: Model) -> str:
    return _if_uncentred("R²", fit)


def with_errors(name: str, inference: Inference) -> str:
    """Name the kind of errors beside a figure that rests on them."""
    return f"{name} ({label})" if (label := inference.errors.label) else name


METRICS = {
    "mse": Metric(lambda i: _of_scale(tr("MSE"), i.fit), lambda fit, _: fit.mse),
    "rmse": Metric(lambda i: _of_scale(tr("RMSE"), i.fit), lambda fit, _: fit.rmse),
    "mae": Metric(lambda i: _of_scale(tr("MAE"), i.fit), lambda _, i: i.mae),
    "r_squared": Metric(
        lambda i: _of_scale(r_squared_name(i.fit), i.fit), lambda fit, _: Share(fit.r_squared)
    ),
    "adj_r_squared": Metric(
        lambda i: _of_scale(_if_uncentred(tr("Adjusted R²"), i.fit), i.fit),
        lambda fit, _: Share(fit.adj_r_squared),
        HasInfluence,
    ),
    "residual_sd": Metric(
        lambda i: _of_scale(i.fit.example.noise_name, i.fit), lambda fit, _: fit.residual_sd
    ),
    "df_residual": Metric(lambda _: tr("Residual df"), lambda fit, _: fit.df_residual, needs_errors=True),
    "f_statistic": Metric(
        lambda i: with_errors(_if_uncentred("F", i.fit), i),
        lambda fit, i: overall_test(fit, i)[0],
        LeastSquaresFit,
    ),
    "f_p": Metric(lambda _: tr("p of F"), lambda fit, i: PValue(overall_test(fit, i)[1]), LeastSquaresFit),
    "log_likelihood": Metric(lambda _: tr("Log-likelihood"), lambda fit, _: fit.log_likelihood, HasInfluence),
    "aic": Metric(lambda _: tr("AIC"), lambda fit, _: fit.aic, HasInfluence),
    "bic": Metric(lambda _: tr("BIC"), lambda fit, _: fit.bic, HasInfluence),
    "chi_squared": Metric(lambda _: "χ²", lambda fit, _: fit.chi_squared, needs_sd=True),
    "reduced_chi_squared": Metric(
        lambda _: tr("χ²/df"), lambda fit, _: ratio(fit.chi_squared, fit.df_residual), needs_sd=True
    ),
    "chi_squared_p": Metric(lambda _: tr("p of χ²"), lambda fit, _: PValue(fit.chi_squared_p), needs_sd=True),
}


def metric_rows(inference: Inference, keys: tuple[str, ...] = (*METRICS,)) -> dict[str, tuple[str, Entry]]:
    """Return the name and the value of each of these metrics that applies."""
    fit = inference.fit
    return {
        key: (metric.name(inference), metric.value(fit, inference))
        for key in keys
        if isinstance(fit, (metric := METRICS[key]).needs)
        and not (metric.needs_sd and math.isnan(fit.chi_squared))
        and (fit.has_errors or not metric.needs_errors)
    }


def metrics_table(inference: Inference) -> Sheet:
    return Sheet(
        tr("Metrics"), (tr("Metric"), tr("Value")), [*metric_rows(inference).values()], is_mixed=True
    )


def metrics_record(inference: Inference) -> dict[str, Entry | None]:
    """Every key is there for every method, so that a script need not ask. χ² comes with uncertainties."""
    return {key: None for key, metric in METRICS.items() if not metric.needs_sd} | {
        key: value for key, (_, value) in metric_rows(inference).items()
    }
