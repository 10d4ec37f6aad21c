"""These propose many values for a curve's nonlinear parameters, from the scales that its data has."""

from collections.abc import Callable

import numpy as np

from ...base.arrays import Floats, Ints
from ...design.curve import Curve
from .problem import Block

Guesses = dict[str, Floats]
_BLIND_GUESSES = 3000
_MOST_CYCLES = 2**14
_FEW_FREQUENCIES = 1200


def guesses(curve: Curve, sample: Block, n: int) -> Guesses:
    """`n` counts the rows that the sample is drawn from."""
    x = np.unique(sample.inputs[0])
    if curve.key == "sine" and len(x) > 1:
        return _waves(sample, x, n)
    if curve.key in _NAMED and len(x) > 1:
        return _NAMED[curve.key](x, sample)
    return _blind(curve.free, sample)


def _grid(**axes: Floats) -> Guesses:
    return {name: values.ravel() for name, values in zip(axes, np.meshgrid(*axes.values()), strict=True)}


def _both_signs(sizes: Floats) -> Floats:
    return np.append(sizes, -sizes)


def _widths(x: Floats, count: int, widest: float) -> Floats:
    """These reach from the finest detail that the data shows to a multiple of its span."""
    return np.geomspace(np.quantile(np.diff(x), 0.05) / 3, widest * (x[-1] - x[0]), count)


def _doses(x: Floats, count: int) -> Floats:
    """These reach from well below the least size of x, 0 aside, to well above the largest."""
    sizes = np.abs(x[x != 0])
    return np.geomspace(sizes.min() / 10, sizes.max() * 10, count) * (1 if x[-1] > 0 else -1)


def _places(x: Floats, count: int) -> Floats:
    """These lie among the data, both by rank and by distance, and a little beyond it."""
    margin = (x[-1] - x[0]) / 4
    return np.append(
        np.quantile(x, np.linspace(0, 1, count)), np.linspace(x[0] - margin, x[-1] + margin, count)
    )


def _extremes(sample: Block) -> Floats:
    return sample.inputs[0][np.argsort(sample.y)[[0, 1, -2, -1]]]


_NAMED: dict[str, Callable[[Floats, Block], Guesses]] = {
    "exponential": lambda x, _: _grid(k=_both_signs(1 / _widths(x, 40, 100))),
    "decay": lambda x, _: _grid(tau=_both_signs(_widths(x, 40, 100))),
    "power": lambda x, _: _grid(b=_both_signs(np.append(np.geomspace(0.02, 50, 40), [1, 2, 3]))),
    "michaelis-menten": lambda x, _: _grid(Km=_doses(x, 50)),
    "4pl": lambda x, _: _grid(EC50=_doses(x, 32), hill=_both_signs(np.geomspace(0.3, 12, 6))),
    "logistic": lambda x, _: _grid(k=_both_signs(1 / _widths(x, 12, 2)), x0=_places(x, 10)),
    "gaussian": lambda x, rows: _grid(mu=np.append(_places(x, 14), _extremes(rows)), sigma=_widths(x, 14, 1)),
}


def _waves(sample: Block, x: Floats, n: int) -> Guesses:
    """Periods go down to two of the usual steps in x, as shorter ones could not be told from longer ones."""
    span = x[-1] - x[0]
    most = min(max(span / np.median(np.diff(x)), len(x) - 1) * n / len(sample.y) / 2, _MOST_CYCLES)
    cycles, places = np.arange(1 / 8, max(most, 1), 1 / 8), (sample.inputs[0] - x[0]) / span
    scale = np.broadcast_to(sample.scale, len(places)) / np.max(sample.scale)
    if len(cycles) * len(places) > 100 * _FEW_FREQUENCIES:
        cycles = cycles[
            np.union1d(np.arange(min(16, len(cycles))), _strongest(places, sample.y, scale**2, len(cycles)))
        ]
    angles = 2 * np.pi * cycles[:, None] * places
    waves = np.stack([np.sin(angles), np.cos(angles), np.ones_like(angles)], axis=1) * scale
    products = waves @ waves.mT + 1e-9 * np.eye(3)
    sines, cosines, _ = np.linalg.solve(products, waves @ (sample.y * scale)[:, None])[..., 0].T
    periods = span / cycles
    return {"period": periods, "phase": np.arctan2(cosines, sines) - 2 * np.pi * (x[0] / periods % 1)}


def _strongest(places: Floats, y: Floats, weights: Floats, count: int) -> Ints:
    """Return the indices of the strongest of `count` frequencies, which are eighths of a cycle apart."""
    size = 1 << (8 * count).bit_length()
    pulls = weights * (y - np.average(y, weights=weights))
    binned = np.bincount(np.rint(places * size / 8).astype(int), pulls, size)
    return np.argsort(np.abs(np.fft.rfft(binned)[1 : count + 1]))[-24:]


def _blind(names: list[str], sample: Block) -> Guesses:
    """Nothing is known of a typed curve, so each parameter may be a size, a place or a rate of any column."""
    sizes = []
    for values in (*sample.inputs, sample.y):
        span = float(np.ptp(values))
        sizes += [*np.abs(np.quantile(values, [0.1, 0.5, 1])), span / 3, span / 20]
    known = np.array([size for size in sizes if 1e-150 < size < 1e150])
    pool = np.concatenate(
        [known, known, 1 / known, 1 / known, known**2, known**-2, np.ones(2 * len(known) + 1)]
    )
    chance, shape = np.random.default_rng(0), (len(names), _BLIND_GUESSES)
    values = (
        chance.choice(pool, shape)
        * np.exp(chance.normal(0, 0.7, shape))
        * chance.choice([1, 1, 1, -1], shape)
    )
    values = np.where(chance.random(shape) < 0.2, chance.choice(sample.inputs[0], shape), values)
    values[:, 0] = 1
    return dict(zip(names, values, strict=True))
