"""Units are read from names such as L (m), and are multiplied out without being understood."""

import re
from collections.abc import Mapping

from .formatting import exact, lowered, raised

Unit = Mapping[str, float]
"""This has the power of each symbol."""
_NAMED = re.compile(
    # Chinese puts no space before the unit, and f(x) has none.
    r"(?P<symbol>.*[^\s*/+^-])(?:\s+|(?<=[\u3400-\u9fff])|(?=（))"
    r"(?:[(（](?P<round>[^()（）]+)[)）]|\[(?P<square>[^\[\]]+)\])"
)
_FACTOR = re.compile(r"(?P<symbol>[^\s\d^/·*=.-]+)\^?(?P<power>-?[0-9]+)?")


def split_unit(name: str) -> tuple[str, str]:
    """Return what a name stands for, and its unit if it has one."""
    found = _NAMED.fullmatch(name)
    return (found["symbol"], found["round"] or found["square"]) if found else (name, "")


def unit_of(text: str) -> Unit:
    """What is not a plain product or quotient counts as one symbol."""
    unit: Unit = {}
    for place, part in enumerate(lowered(text).split("/")):
        for piece in re.split(r"[\s·*]+", part.strip()) if part.strip() != "1" else ():
            if (factor := _FACTOR.fullmatch(piece)) is None:
                return {text if text.isalnum() else f"({text})": 1}
            unit = times(unit, {factor["symbol"]: int(factor["power"] or 1)}, -1 if place else 1)
    return unit


def times(unit: Unit, other: Unit, power: float = 1) -> Unit:
    """Multiply by a power of another unit."""
    powers = {symbol: unit.get(symbol, 0) + power * other.get(symbol, 0) for symbol in (*unit, *other)}
    return {symbol: power for symbol, power in powers.items() if power}


def unit_text(unit: Unit) -> str:
    def product(sign: int) -> list[str]:
        powers = ((symbol, sign * power) for symbol, power in unit.items() if sign * power > 0)
        return [symbol if power == 1 else symbol + raised(exact(power)) for symbol, power in powers]

    above, below = "·".join(product(1)), product(-1)
    if not below:
        return above
    if not above:
        return "·".join(symbol + raised(exact(power)) for symbol, power in unit.items())
    return f"{above}/{below[0]}" if len(below) == 1 else f"{above}/({'·'.join(below)})"
