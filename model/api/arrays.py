"""Arrays from scripts are checked here, and refused with a sentence that names the fault."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..base.arrays import Floats
from ..base.errors import InputError
from ..base.formatting import listed
from ..base.messages import tr


def numbers(values: ArrayLike, name: str) -> Floats:
    values = values.toarray() if hasattr(values, "toarray") else values  # An encoder gives a sparse matrix.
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


def sample_weights(values: ArrayLike | None, y: Floats) -> Floats | None:
    if values is None:
        return None
    weights = (
        np.full(len(y), numbers(values, "sample_weight"))
        if np.isscalar(values)
        else vector(values, "sample_weight")
    )
    check_lengths(y=y, sample_weight=weights)
    check_finite(weights, "sample_weight")
    if weights.min() < 0 or not weights.any():
        raise InputError(tr("sample_weight must not be negative, nor all zero."))
    return weights


def column_names(values: object) -> list[str] | None:
    """Return the names of a frame's columns. As in scikit-learn, only texts count as names."""
    names = [*getattr(values, "columns", ())]
    return names if names and all(isinstance(name, str) for name in names) else None


def in_order_of(values: Any, known: list[str] | None) -> Any:
    """Match a frame's columns to those of the fit by name."""
    if known is None or (names := column_names(values)) is None or names == known:
        return values
    if sorted(names) != sorted(known) or len(set(known)) < len(known):
        sentence = tr("X has the columns {given}, but the fit had {known}.")
        raise InputError(sentence.format(given=listed(names), known=listed(known)))
    return values[known]
