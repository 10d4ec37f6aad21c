"""The window, the command line and projects offer the methods that are listed here, in this order."""

from .huber import Huber
from .least_squares.method import LeastSquares
from .model import Method

USUAL_METHOD: Method = LeastSquares()
METHODS = {method.key: method for method in (USUAL_METHOD, Huber())}
