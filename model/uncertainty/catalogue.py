"""The window and the command line offer the uncertainties that are listed here, in this order."""

from typing import get_args

from .bootstrap import Bootstrap
from .classical import Classical
from .kind import Uncertainty
from .newey_west import NeweyWest
from .robust import Kind, Robust

ROBUST_KINDS: tuple[Kind, ...] = get_args(Kind)
UNCERTAINTIES: tuple[Uncertainty, ...] = (Classical(), *map(Robust, ROBUST_KINDS), NeweyWest(), Bootstrap())
"""Clusters are offered beside these, for each column that can hold them."""
