"""Names for the kinds of array that the model passes around."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.intp]
Mask = NDArray[np.bool_]

NO_SLOTS: Ints = np.empty(0, np.intp)
