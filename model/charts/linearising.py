"""With a model's transforms on the axes, its fit is a straight line."""

from ..design.axis_scale import Scale
from ..design.naming import transformed_name
from ..design.terms import LOG, LOG10, Term
from ..workspace.state import State
from .chart import Axis


def linearised_axes(state: State) -> tuple[Axis, Axis] | None:
    """Return None if it is straight already, or if no scale would make it so."""
    formula, axis = state.formula, state.axis
    if formula is None or axis is None or formula.curve or state.followers:
        return None
    forms = {tuple(v for v in term if v.column == axis) for term in formula.terms} - {()}
    if len(forms) != 1:
        return None
    x, y = _axis_for(state, forms.pop()), _axis_for(state, (formula.response,))
    return (x, y) if x and y and not (x.transform.is_plain and y.transform.is_plain) else None


def _axis_for(state: State, term: Term) -> Axis | None:
    variable, is_log = term[0], term[0].power in (LOG, LOG10)
    if len(set(term)) > 1 or (is_log and len(term) > 1):
        return None
    if (power := variable.power * len(term)) == 1:
        return Axis.of_column(state, variable.column)
    spread = state.survey.spreads.get(variable.plain) if state.survey else None
    if not is_log and power % 2 == 0 and spread and spread.low < 0:  # Two values would share each place.
        return None
    column = Axis.of_column(state, variable.column).looking(state.view.axes)
    name = transformed_name(column.label or column.name, power)
    return Axis(f"ln{name.removeprefix('log')}" if power == LOG else name, transform=Scale(power))
