"""Seeded problems for each named curve, over wide ranges of units, sign, noise and spacing."""

import numpy as np
from scipy.optimize import least_squares

SHAPES = {
    "exponential": lambda x, a, k: a * np.exp(k * x),
    "decay": lambda x, c, a, tau: c + a * np.exp(-x / tau),
    "power": lambda x, a, b: a * x**b,
    "michaelis-menten": lambda x, top, half: top * x / (half + x),
    "4pl": lambda x, bottom, top, half, hill: bottom + (top - bottom) / (1 + (half / x) ** hill),
    "logistic": lambda x, top, k, middle: top / (1 + np.exp(-k * (x - middle))),
    "gaussian": lambda x, c, a, mu, sigma: c + a * np.exp(-0.5 * ((x - mu) / sigma) ** 2),
    "sine": lambda x, c, a, period, phase: c + a * np.sin(2 * np.pi * x / period + phase),
}
DOSES = ("power", "michaelis-menten", "4pl")


def _places(chance, key, n):
    """These run from about 0 to 1. Doses may be in series of dilutions, and often begin at 0."""
    spacing = chance.choice(["even", "random", "replicates", *(["dilutions"] * 3 if key in DOSES else [])])
    if spacing == "random":
        return np.sort(chance.uniform(0, 1, n))
    if spacing == "dilutions":
        return np.append(np.zeros(chance.integers(3)), np.geomspace(10 ** chance.uniform(-5, -2), 1, n))
    return np.linspace(0, 1, n).repeat(1 if spacing == "even" else 3)


def problem(key, seed):
    """Return x, y and the true parameters. The features of the curve lie where the data can show them."""
    chance = np.random.default_rng([seed, len(key)])

    def size(low, high):
        return float(np.exp(chance.uniform(np.log(low), np.log(high))))

    def sign():
        return float(chance.choice([-1, 1]))

    t, span, height = _places(chance, key, round(size(14, 400))), size(1e-9, 1e9), sign() * size(1e-9, 1e9)
    start = 0 if key in DOSES else span * chance.choice([0, 0, -0.5, -1, chance.uniform(-5, 5)])
    x, base, inner = (
        start + span * t,
        height * chance.choice([0, 0.1, -1, 20]),
        np.quantile(t[t > 0], chance.uniform(0.3, 0.7)),
    )
    rate, width = sign() * size(0.5, 8) / span, span * size(max(0.01, 2.5 / len({*t})), 0.25)
    truth = {
        "exponential": (height * np.exp(-rate * start), rate),
        "decay": (base, height * np.exp(abs(rate) * 1.5 * start), 1 / abs(rate) / 1.5),
        "power": (height / span ** (power := size(0.2, 4) * (sign() if t[0] else 1)), power),
        "michaelis-menten": (height, span * inner * size(0.2, 1.5)),
        "4pl": (base, base + height, span * inner, sign() * size(0.8, 4) * (2 if inner > 0.15 else 1)),
        "logistic": (height, sign() * 2 / width, start + span * inner),
        "gaussian": (base, height, start + span * inner, width),
        "sine": (base, height, span / size(0.7, len({*t}) / 4), chance.uniform(-3, 3)),
    }[key]
    with np.errstate(all="ignore"):
        y = SHAPES[key](x, *truth)
    return x, y + np.ptp(y) * size(1e-6, 0.06) * chance.normal(size=len(x)), truth


def least_rmse_near(key, x, y, truth):
    """Return how well scipy fits when it starts from the true parameters."""
    units = np.array([abs(value) or np.ptp(y) for value in truth])
    with np.errstate(all="ignore"):
        found = least_squares(
            lambda p: (SHAPES[key](x, *p * units) - y) / np.ptp(y),
            truth / units,
            method="lm",
            xtol=1e-12,
            ftol=1e-12,
        )
    return np.sqrt(np.mean(found.fun**2)) * np.ptp(y)
