"""The window, the command line and projects offer the methods that are listed here, in this order."""

from ..base.errors import InputError
from ..base.messages import tr
from ..design.formula import Formula
from .curves.method import CurveFitting
from .errors_in_x.deming import Deming
from .errors_in_x.york import York
from .huber import Huber
from .least_squares.method import LeastSquares
from .model import Method
from .penalised.method import Lasso, Ridge
from .quantile.method import Quantile

USUAL_METHOD: Method = LeastSquares()
METHODS = {method.key: method for method in (USUAL_METHOD, Huber(), Quantile(), Ridge(), Lasso(), Deming())}


def method_for(formula: Formula, chosen: Method) -> Method:
    """Least squares takes other forms for a curve, and for known uncertainties in x."""
    if formula.curve and chosen != USUAL_METHOD:
        raise InputError(tr("A curve is fitted by least squares; choose that method, or a line."))
    if formula.x_sd is not None and chosen not in (USUAL_METHOD, Deming()):
        raise InputError(
            tr("This method cannot use uncertainties in x; choose least squares, or leave them out.")
        )
    return CurveFitting() if formula.curve else chosen if formula.x_sd is None else York()
