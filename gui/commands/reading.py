"""This reads a table for any command, and asks where it is in doubt."""

from collections.abc import Callable
from functools import partial

from model.base.errors import InputError
from model.base.messages import tr
from model.reading.options import Reading, ReadOptions
from model.workspace.session import Refused

from .context import Context

Read = Callable[[ReadOptions], Reading]
Use = Callable[[Reading, ReadOptions], None]
Run = Callable[[Callable[[], Reading], Callable[[Reading], None], Refused], None]


class Reader:
    def __init__(self, context: Context) -> None:
        self._context, self._session = context, context.session

    def stop(self) -> None:
        """Give up a file that is still being opened, as the user has since asked for something else."""
        self._session.file_worker.withdraw(self)

    def read_in_turn(self, title: str, read: Read, use: Use, options: ReadOptions | None = None) -> None:
        run = partial(self._session.work_in_turn, title)
        self._session.after_edits(lambda: self.read(run, read, use, options))

    def read(self, run: Run, read: Read, use: Use, given: ReadOptions | None = None) -> None:
        options = given or ReadOptions()

        def done(reading: Reading) -> None:
            if reading.doubts:
                self.ask_options(read, options, use)
            else:
                use(reading, options)

        def refused(error: InputError) -> None:
            offers = {tr("Import options…"): partial(self.ask_options, read, options, use)}
            self._context.errors.tell(str(error), {} if isinstance(error.__cause__, OSError) else offers)

        run(partial(read, options), done, refused)

    def ask_options(self, read: Read, options: ReadOptions, use: Use) -> None:
        from gui.dialogs.import_options import ImportOptionsDialog

        ImportOptionsDialog(self._context.window, read, options, use).open_about(self._session)
