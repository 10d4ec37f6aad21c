"""Each view beyond the first screen: how soon it follows an edit, and what it costs a drag."""

import numpy as np

from .desk import close_window, drag_frames, load, open_window, response
from .measuring import MILLION, heading, make_columns, row

PANELS = ("Statistics", "Predict", "Calibrate", "Score", "Compare")
TABS = (
    ("Diagnostics", None), ("3-D", None), ("Explore", "Distributions"), ("Explore", "Correlations"),
    ("Learn", "Your line"), ("Learn", "Loss surface"), ("Learn", "The working"),
)  # fmt: skip


def after_an_edit(user):
    model = user.table.model()
    times = [response(user, lambda i=i: model.setData(model.index(3, 0), str(9 + i))) for i in range(3)]
    return np.median(times, axis=0)[1:].tolist()


def main():
    user, results = open_window(), {}
    for rows in (100, MILLION):
        load(user, make_columns(rows))
        user.command("pin")
        for title in PANELS:
            user.panel(title)
            results.setdefault(title, []).extend([*after_an_edit(user), drag_frames(user, frames=60)[0]])
        for title, inner in TABS:
            load(user, make_columns(rows, 2 if title == "3-D" else 1))
            page = user.tab(title, inner)
            times = after_an_edit(user)
            draggable = title == "3-D" or inner in ("Your line", "Loss surface")
            frame = (
                drag_frames(user, page.plot, (0, 0) if title == "3-D" else None, 60)[0] if draggable else ""
            )
            results.setdefault(inner or title, []).extend([*times, frame])
    load(user, make_columns(MILLION))
    results["All of them, hidden"] = ["", "", "", *after_an_edit(user), drag_frames(user)[0]]
    heading(
        "View", *(f"{size}: {what} ms" for size in ("100", "1M") for what in ("exact", "stall", "drag frame"))
    )
    for name, times in results.items():
        row(name, *times)
    close_window(user)


main()
