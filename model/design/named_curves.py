"""These curves have names. The window, the command line and projects offer them in this order."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from ..base.lazy import lazy
from ..base.messages import tr
from .curve import Curve, curve_of

Estimates = Mapping[str, float]


@dataclass(frozen=True)
class NamedCurve:
    key: str
    title: str
    text: str
    conventional: Callable[[Estimates], Estimates] = lambda _: {}
    """Several sets of parameters can give one curve. This returns the changes that make the usual one."""
    derived: Mapping[str, str] = field(default_factory=dict)
    """These are the formulas of values that are often wanted, by name."""
    in_x: Mapping[str, int] = field(default_factory=dict)
    in_y: tuple[str, ...] = ()
    """These say which parameters have a power of the unit of x, and which have the unit of y."""

    @lazy
    def curve(self) -> Curve:
        return curve_of(self.text, ["x"], self.key)


def _top_above_bottom(found: Estimates) -> Estimates:
    top, bottom = found["top"], found["bottom"]
    return {"top": bottom, "bottom": top, "hill": -found["hill"]} if top < bottom else {}


def _positive_wave(found: Estimates) -> Estimates:
    a, period, phase = found["a"], found["period"], found["phase"]
    if period < 0:
        a, period, phase = -a, -period, -phase
    return {"a": abs(a), "period": period, "phase": math.remainder(phase + math.pi * (a < 0), math.tau)}


_ALL = (
    NamedCurve(
        "exponential",
        tr("Exponential"),
        "a * exp(k * x)",
        derived={tr("doubling or half-life"): "ln(2) / abs(k)"},
        in_x={"k": -1},
        in_y=("a",),
    ),
    NamedCurve(
        "decay",
        tr("Decay"),
        "c + a * exp(-x / tau)",
        derived={tr("half-life"): "tau * ln(2)"},
        in_x={"tau": 1},
        in_y=("c", "a"),
    ),
    NamedCurve("power", tr("Power"), "a * x^b", in_x={"b": 0}),
    NamedCurve(
        "michaelis-menten",
        tr("Michaelis-Menten"),
        "Vmax * x / (Km + x)",
        derived={"Vmax/Km": "Vmax / Km"},
        in_x={"Km": 1},
        in_y=("Vmax",),
    ),
    NamedCurve(
        "4pl",
        tr("Dose-response (4PL)"),
        "bottom + (top - bottom) / (1 + (EC50 / x)^hill)",
        _top_above_bottom,
        {"log10 EC50": "log10(EC50)"},
        in_x={"EC50": 1, "hill": 0},
        in_y=("bottom", "top"),
    ),
    NamedCurve(
        "logistic", tr("Logistic"), "L / (1 + exp(-k * (x - x0)))", in_x={"k": -1, "x0": 1}, in_y=("L",)
    ),
    NamedCurve(
        "gaussian",
        tr("Gaussian"),
        "c + a * exp(-0.5 * ((x - mu) / sigma)^2)",
        lambda found: {"sigma": abs(found["sigma"])},
        {"FWHM": "2 * sqrt(2 * ln(2)) * sigma", tr("area"): "a * sigma * sqrt(2 * pi)"},
        in_x={"mu": 1, "sigma": 1},
        in_y=("c", "a"),
    ),
    NamedCurve(
        "sine",
        tr("Sine"),
        "c + a * sin(2 * pi * x / period + phase)",
        _positive_wave,
        {tr("frequency"): "1 / period"},
        in_x={"period": 1, "phase": 0},
        in_y=("c", "a"),
    ),
)
NAMED_CURVES = {named.key: named for named in _ALL}
