"""This banner gives a sample's hint, or the reader's notes with their remedies."""

from collections.abc import Callable
from functools import partial

from gui.commands.context import Context
from gui.kit.banner import Banner
from model.base.messages import tr, trn
from model.editing import column_edits
from model.editing.stacking import stacked
from model.fitting.guess import guess_spec
from model.fitting.replicates import likely_replicates
from model.reading.notes import Note
from model.workspace.sample_list import FIRST_EXAMPLE
from model.workspace.session import IN_BACKGROUND
from model.workspace.state import State

_MOST_SHOWN = 3
_WITH_REMEDIES = ("sideways", "missing_code", "replicates")


class SourceNotice:
    def __init__(self, context: Context, banner: Banner, turn: Callable[[], None]) -> None:
        self._session, self._actions, self._banner, self._turn = (
            context.session,
            context.actions,
            banner,
            turn,
        )
        self._shown: object = None
        self._scene = -1
        self._session.changed.connect(self._follow)
        self._follow(self._session.state)

    def _follow(self, state: State) -> None:
        source = state.document.source
        if source.key == FIRST_EXAMPLE and source.example and state.scene == self._scene:
            can_click = state.view.tab == "fit" and not state.view.locked
            self._banner.label.setText(source.example if can_click else tr("These are example points."))
        if (shown := (state.scene, source.notes)) == self._shown:
            return
        self._shown, self._scene = shown, state.scene
        if source.example:
            self._banner.tell(source.example, {tr("Start with my own data"): self._actions["new"].trigger})
            return
        notes = sorted(source.notes, key=lambda note: note.key not in _WITH_REMEDIES)
        sentences, offers = [str(note) for note in notes[:_MOST_SHOWN]], dict[str, Callable[[], object]]()
        for note in notes[:_MOST_SHOWN]:
            offers |= self._remedy(note, can_reread=bool(source.path or source.pasted))
        if (more := len(notes) - _MOST_SHOWN) > 0:
            everything = partial(self._banner.tell, "\n".join(map(str, notes)), offers)
            offers = {trn("{count} more note", "{count} more notes", more): everything} | offers
        if source.path or source.pasted:
            offers[tr("Import options…")] = self._actions["import_options"].trigger
        self._banner.tell(" ".join(sentences), offers)

    def _remedy(self, note: Note, *, can_reread: bool) -> dict[str, Callable[[], object]]:
        if note.key == "sideways" and can_reread:
            return {tr("Turn it"): self._turn}
        if note.key == "missing_code":
            label = tr("Treat {code} as missing", code=note.fields["code"])
            return {
                label: lambda: self._session.edit(
                    label, partial(column_edits.heed_missing_code, note=note), IN_BACKGROUND
                )
            }
        document = self._session.document
        if note.key == "replicates" and (
            columns := likely_replicates(document.table, guess_spec(document.table))
        ):
            stack, seen = partial(stacked, column_ids=[column.id for column in columns]), self._session.state
            return {
                tr("Stack them"): lambda: self._session.edit(
                    tr("Stack columns"), stack, IN_BACKGROUND, seen=seen
                )
            }
        return {}
