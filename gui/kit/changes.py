"""Every control that changes only the spec does so through this."""

from collections.abc import Callable

from model.data.table import Table
from model.fitting.spec import Spec
from model.workspace.session import Session
from model.workspace.state import State

SpecEdit = Callable[[Spec, Table], Spec]


def change_spec(session: Session, label: str, edit: SpecEdit, seen: State | None = None) -> None:
    session.edit(label, lambda document: document.with_spec(edit(document.spec, document.table)), seen=seen)
