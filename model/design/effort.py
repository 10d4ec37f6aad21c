"""A fit that the window waits for may take only so long, and counts its work to know when to give up."""

import math
from dataclasses import dataclass

CALL = 2000
"""Work is counted in values passed over in plain doubles. A call of numpy costs about this many."""


class OverBudget(Exception):
    """The fit would take longer than its caller can wait."""


@dataclass
class Effort:
    budget: float = math.inf
    in_gesture: bool = False
    """While the hand moves, a method may leave out checks and last digits that cannot be seen."""
    cut_corners: bool = False
    """A method that has done so sets this, and is run again when the gesture ends."""

    def spend(self, work: float) -> None:
        """Call this ahead of the work."""
        self.budget -= work
        if self.budget < 0:
            raise OverBudget
