"""Groups, honest errors, kept models and the choice of predictors, in the window."""

import numpy as np
import pytest
from PySide6.QtCore import Qt

from model.charts.shapes import Label, Line
from tests.model.helpers import to_digits
from tests.model.test_analysis_against_r import DATA, R


@pytest.fixture
def opened(user):
    user.open(DATA)
    choices = user.window.sidebar.choices
    user.choose(choices.response, "y")
    user.tick_predictors(*{user.state.table[user.state.axis].name} ^ {"x1"})
    return user


def drawn(user, kind):
    return [shape for shape in user.plot.chart.shapes(user.plot.port, None) if isinstance(shape, kind)]


def rows_of(panel):
    return {row[0]: row[1:] for row in panel.sections[0].view.sheets.sheet.rows}


def test_each_group_has_its_line_and_the_verdict_follows_a_drag(opened):
    sidebar, table = opened.window.sidebar, opened.state.table
    opened.choose(sidebar.choices.by, "g")
    assert opened.equation == "y on x1, for each g" and len(drawn(opened, Line)) == 4
    assert opened.column(0, sidebar.results.coefficients) == [*"abcd"]
    verdict = sidebar.results.notes.text()
    assert f"F(3, 113) = {R['groups']['--y y --x x1 --by g']['same_slopes'][0]:.4g}" in verdict
    x, y = (table.named(name).values.at(0) for name in ("x1", "y"))
    opened.press(x, y)
    opened.move(x + 1, y + 3)
    opened.settle()
    assert "slopes" in sidebar.results.notes.text() != verdict
    opened.release()


def test_for_each_is_hidden_without_a_category(user):
    assert not user.window.sidebar.choices.by.isVisible()


def test_a_finding_offers_clusters_and_is_settled_by_them(user):
    chance, subject = np.random.default_rng(1), np.arange(120) // 6
    user.load(
        x=np.arange(120) % 6, subject=subject, y=3 * chance.normal(size=20)[subject] + chance.normal(size=120)
    )
    page, before = user.tab("Diagnostics"), user.state.inference.std_errors[0]
    next(
        b for row in page.remedies for b in row if b.isVisible() and b.text() == "Cluster by subject"
    ).click()
    user.settle()
    assert user.state.inference.df == 19 and user.state.inference.std_errors[0] > before
    said = " ".join(sentence.text() for sentence, _ in page.sentences)
    assert "which the errors allow for" in said and "may be too small" not in said
    assert user.session.history.undo_label == "Cluster by subject"


def test_the_bootstrap_shows_its_fan_until_that_is_switched_off(opened):
    choices = opened.window.sidebar.choices
    choices.more.click()
    opened.choose(choices.options.error_choice.kind, "Bootstrap")
    opened.choose(choices.options.error_choice.clusters, "subject")
    fan, _ = drawn(opened, Line)
    assert opened.state.inference.df == 16 and len(np.unique(fan.y[:, 0])) == 60
    opened.command("fan")
    assert len(drawn(opened, Line)) == 1


def test_the_lesson_finds_the_standard_error(opened):
    lesson = opened.tab("Learn", "Standard error")
    for _ in range(12):
        lesson.buttons[1].click()
    opened.settle()
    found, usual = (float(part.split()[-1]) for part in lesson.verdict.text().rstrip(".").split(". "))
    assert "1,000 resamples" in lesson.verdict.text() and found == pytest.approx(usual, rel=0.25)


def test_kept_models_follow_an_edit_and_a_pinned_fit_does_not(user):
    user.load(x=[0, 1, 2, 3], y=[0, 1, 2, 4])
    panel = user.panel("Compare")
    panel.name.setText("A&B")
    panel.keep.click()
    user.keys("Ctrl+P")
    user.choose(user.window.sidebar.choices.shape, "Quadratic")
    user.click_cell(3, 1)
    user.type("13\n")
    assert panel.sections[0].view.sheets.sheet.headers == ("Term", "Pinned", "A&B", "Live")
    assert rows_of(panel)["x"][:2] == to_digits((1.3, 4), 14)
    assert [label.text for label in drawn(user, Label)] == ["A&B"]
    panel.models["A&B"][0].click()
    user.settle()
    assert user.equation == "y = 4·x - 2" and panel.keep.text() == "Rename this model"
    panel.models["A&B"][1].click()
    user.settle()
    assert not user.state.document.kept


def test_a_click_in_the_ranked_list_fits_that_model(opened):
    opened.tick_predictors(*(f"x{j}" for j in range(2, 9)))
    view = opened.panel("Select").list.sections[0].view
    opened.click_cell(opened.column(1, view).index("3"), 4, view)
    assert opened.state.fit.names[1:] == R["best"][2]["terms"]
    assert len(opened.column(0, view)) == 9 and opened.column(0, view).count("✓") == 1
    assert "flatter" in opened.window.sidebar.results.notes.text()


def test_a_slide_of_lambda_moves_the_line_and_is_one_step(opened):
    panel, fit = opened.panel("Select"), opened.window.sidebar.choices.fit
    opened.choose(panel.way, "Lasso")
    chosen, slopes = opened.state.fit.penalty, []
    fit.slider.setSliderDown(True)
    for back in (20, 10, 0):
        fit.slider.setValue(fit.slider.maximum() - back)
        opened.settle()
        slopes.append(opened.state.fit.estimates[1])
        assert panel.path.chart.fit is opened.state.fit
    fit.slider.setSliderDown(False)
    assert slopes[0] > slopes[1] > slopes[2] == 0 and float(fit.setting.text()) == opened.state.fit.penalty
    opened.keys("Ctrl+Z")
    assert (opened.state.fit.penalty, fit.setting.text()) == (chosen, "")
    opened.click(-1, sum(panel.validation.port.extent[2:]) / 2, panel.validation)
    assert opened.state.fit.penalty == pytest.approx(0.1, rel=0.05)


def test_points_on_a_category_are_spread_and_can_still_be_dragged(opened):
    opened.tick_predictors("g", "x1")
    points = opened.plot.cloud.layers[0].markers
    assert len(set(points.x)) == 121 and np.abs(points.x - np.round(points.x)).max() <= 0.2
    top, before = points.y.argmax(), opened.state.table.named("g").values
    opened.drag((points.x[top], points.y[top]), (points.x[top], 0))
    assert opened.state.table.changes.values == 1 and opened.state.table.named("g").values is before


def test_held_out_rows_are_marked_in_the_table(user):
    user.load(x=[0, 1, 2, 3], y=[0, 1, 2, 4])
    panel = user.panel("Score")
    user.choose(panel.which, "the last")
    panel.share.setValue(25)
    user.settle()
    rows = user.table.rows
    assert [rows.headerData(row, Qt.Orientation.Vertical) for row in (2, 3)] == ["3", "□4"]
    assert [rows.look(row, 0).slanted for row in (2, 3)] == [False, True]
