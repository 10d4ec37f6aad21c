"""Arrays from scripts are checked here, and refused with a sentence that names the fault."""

import numpy as np
from numpy.typing import ArrayLike

from ..base.arrays import Floats
from ..base.errors import InputError
from ..base.messages import tr


def numbers(values: ArrayLike, name: str) -> Floats:
    try:
        if np.iscomplexobj(values):
            raise TypeError
        return np.asarray(values, dtype=float)
    except (TypeError, ValueError):
        raise InputError(tr("{name} must hold real numbers, in rows of equal length.", name=name)) from None


def vector(values: ArrayLike, name: str) -> Floats:
    array = numbers(values, name)
    if array.ndim == 2 and array.shape[1] == 1:
        array = array[:, 0]
    if array.ndim != 1:
        raise InputError(tr("{name} must have shape (n,), not {shape}.", name=name, shape=array.shape))
    return array


def check_finite(array: Floats, name: str) -> None:
    if not (finite := np.isfinite(array)).all():
        place = np.argwhere(~finite)[0].tolist()
        raise InputError(
            tr(
                "{cell} is {value}; every value must be finite.",
                cell=f"{name}{place}",
                value=array[(*place,)],
            )
        )


def check_lengths(**arrays: Floats) -> None:
    """Check two arrays, which are passed by the names that the caller knows."""
    (first, m), (second, n) = ((name, len(array)) for name, array in arrays.items())
    if m != n:
        raise InputError(
            tr(
                "{first} and {second} must have the same length, not {m} and {n}.",
                first=first,
                second=second,
                m=m,
                n=n,
            )
        )
    if not m:
        raise InputError(tr("{first} and {second} are empty.", first=first, second=second))
