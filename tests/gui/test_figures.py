"""Figures are rasterised again, and their points, line and ticks looked for where they belong."""

import base64
import re
import shutil
import subprocess
import sys
from html.parser import HTMLParser
from xml.etree import ElementTree

import numpy as np
import pytest
from PySide6.QtGui import QImage, QPainter
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QApplication

from gui.dialogs.figure import FigureDialog
from gui.export.drawing import Drawing
from gui.kit.theme import LIGHT
from model import fit
from model.charts.catalogue import charts_of
from model.charts.figure import Figure
from model.charts.shapes import Area
from model.data.table import Table
from model.workspace.document import Document
from model.workspace.state import State
from tests.gui.screen import has_colour_near
from tests.model.helpers import spec_of

X, Y = np.arange(1, 6), [1, 3, 2, 3, 5]
SCALE = 2


def state_of(columns, *terms, y="y"):
    table = Table.of(columns, measured=True)
    return State.solved(Document(table, spec_of(table, *terms, y=y)))


def rasterised(path, drawing):
    if path.suffix == ".pdf":
        if not shutil.which("pdftoppm"):
            pytest.skip("poppler is not installed")
        subprocess.run(
            ["pdftoppm", "-r", str(96 * SCALE), "-png", "-singlefile", path, path.with_suffix("")], check=True
        )
    if path.suffix != ".svg":
        return QImage(str(path.with_suffix(".png")))
    image = QImage((drawing.size * SCALE).toSize(), QImage.Format.Format_RGB32)
    with QPainter(image) as painter:
        QSvgRenderer(str(path)).render(painter)
    return image


@pytest.mark.parametrize("suffix", [".png", ".svg", ".pdf"])
@pytest.mark.parametrize("offset", [0, 1.7e12])
def test_points_line_and_ticks_are_in_their_places(tmp_path, suffix, offset):
    state, figure = state_of({"x": X + offset, "y": Y}), Figure(dpi=96 * SCALE)
    drawing, path = Drawing(figure, state), tmp_path / f"figure{suffix}"
    path.write_bytes(drawing.encoded(suffix))
    image, (panel,), black = rasterised(path, drawing), drawing.layout.panels, "#000000"
    area, port = panel.area, panel.scene.viewport
    left, right, bottom, top = port.extent

    def painted(x, y, colour, across=0, down=0):
        column = area.left() + (x + offset - left) / (right - left) * area.width() + across
        row = area.bottom() - (y - bottom) / (top - bottom) * area.height() + down
        return has_colour_near(image, SCALE * column, SCALE * row, colour)

    assert all(painted(x, y, LIGHT.series[0], across=2) for x, y in zip(X, Y, strict=True))
    assert painted(4.5, 4, LIGHT.line) and not painted(4.5, 3.5, LIGHT.line)
    assert all(painted(x, bottom, black, down=3) for x in (2, 4)) and not painted(2.25, bottom, black, down=3)
    assert painted(left - offset, 3, black, across=-3) and image.pixelColor(2, 2).name() == "#ffffff"


def test_svg_holds_names_as_text_and_tick_labels_by_their_ticks():
    name = "吸光度 <b>&"
    state, figure = state_of({"Länge (µm)": X, name: Y}, y=name), Figure(title="</text><script>")
    drawing = Drawing(figure, state)
    root = ElementTree.fromstring(drawing.encoded(".svg"))
    written = "".join(text.text for text in root.findall(".//{*}text"))  # A run for each font.
    assert all(text in written for text in ("Länge (µm)", name, "</text><script>"))
    area, port = (panel := drawing.layout.panels[0]).area, panel.scene.viewport
    places = [g.get("transform") for g in root.findall(".//{*}g") if g.findtext("{*}text") == "4.0"]
    assert float(places[0].split(",")[4]) == pytest.approx(area.left() + port.column(4), abs=0.01)


@pytest.mark.parametrize("suffix", [".svg", ".pdf"])
def test_a_million_rows_stay_small(suffix):
    x, noise = np.random.default_rng(0).normal(size=(2, 10**6))
    assert len(Drawing(Figure(), state_of({"x": x, "y": x + noise})).encoded(suffix)) < 400_000


def test_every_plot_can_be_drawn():
    columns = {"a": X, "b": [2, 1, 5, 3, 9], "y": Y}
    simple, multiple = state_of(columns, "a"), state_of(columns, "a", "b")
    for name in charts_of(multiple):
        image = Drawing(Figure(name, dpi=60), simple if name in ("squares", "loss") else multiple).image()
        assert (
            len({image.pixel(x, y) for x in range(image.width()) for y in range(0, image.height(), 9)}) > 20
        )


def test_the_dialog_saves_and_copies(user, answers, tmp_path, qtbot):
    user.command("export_figure")
    dialog = user.window.findChild(FigureDialog)
    qtbot.keyClicks(dialog.texts["title"], "Run 4")
    dialog.switches["slope_error"].click()
    answers.append(tmp_path / "figure.svg")
    dialog.accept_button.click()
    user.settle()
    svg = (tmp_path / "figure.svg").read_text("utf-8")
    assert ">Run 4<" in svg and "slope = 0.80 ± 0.28 (SE)" in svg
    user.command("copy_figure")
    assert QApplication.clipboard().image().width() == round(160 / 25.4 * 300)


def test_the_report(slopewise, file, tmp_path):
    name = "&i;.csv" if sys.platform == "win32" else "<i>.csv"
    data = file("<script>,y,slopewise_status\n1,1,\n2,3,edited\n3,2,\n4,3,\n5,5,\n6,0,excluded\n7,,\n", name)
    slopewise.output("export", data, "report", "--unknown", 2, "--output", tmp_path / "report.html")
    html, tags = (tmp_path / "report.html").read_text("utf-8"), set()
    parser = HTMLParser()
    parser.handle_starttag = lambda tag, _attributes: tags.add(tag)
    parser.feed(html)
    assert not tags & {"script", "i", "link"} and "y = 0.8·&lt;script&gt; + 0.4" in html
    assert (
        "5 of 7 rows used; 1 row excluded; 1 row left out: no value for y; 1 row edited before saving."
        in html
    )
    assert {"Coefficients", "Metrics", "Rows without a response", "Unknowns", "Data"} <= set(
        re.findall("<h2>(.*?)</h2>", html)
    )
    pictures = [QImage.fromData(base64.b64decode(text)) for text in re.findall('base64,([^"]*)', html)]
    assert len(pictures) == 5 and all(picture.width() > 700 for picture in pictures)


def test_bands_are_drawn_though_a_group_has_no_fit():
    state = fit({"x": [1, 2, 3, 4, 5], "y": Y, "g": [*"aaaab"]}, "y", "x", by="g")._state
    shapes, _ = Drawing(Figure(confidence_band=True), state).layout.panels[0].scene.shapes(1)
    assert sum(isinstance(shape, Area) for shape in shapes) == 1
