"""These read the numbers that options take."""

import argparse
import math
from collections.abc import Callable

from ..base.messages import tr


def whole_number(low: int, high: float = math.inf) -> Callable[[str], int]:
    def read(text: str) -> int:
        if text.isdecimal() and low <= int(text) <= high:
            return int(text)
        sentence = tr(
            "needs a whole number from {low} to {high}, not “{text}”", low=low, high=high, text=text
        )
        if high == math.inf:
            sentence = tr("needs a whole number from {lowest}, not “{text}”", lowest=low, text=text)
        raise argparse.ArgumentTypeError(sentence)

    return read


def share(text: str) -> float:
    if not 0 < (value := float(text)) < 1:
        raise argparse.ArgumentTypeError(tr("needs a number between 0 and 1, not {text}", text=text))
    return value
