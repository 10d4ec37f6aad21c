"""A lab report in the window: uncertainties, derived values, curves and calibration."""

import numpy as np
import pytest
from scipy.optimize import curve_fit

from model.charts.shapes import Marker, Segments
from tests.gui.test_preparing import dialog, shapes

PENDULUM = """L (m),u(L) (m),t10 (s),u(t10) (s)
0.25,0.002,10.1,0.2
0.5,0.002,14.1,0.2
0.75,0.002,17.5,0.2
1,0.002,20,0.2
"""


def bars(user, plot=None):
    plot = plot or user.plot
    return plot.chart.bars(plot.cloud.rows)


@pytest.fixture
def pendulum(user, file):
    user.open(file(PENDULUM))
    user.click_cell(0, 0)
    user.type("=T (s) = [t10 (s)]/10\n")
    user.keys("Esc")
    choices = user.window.sidebar.choices
    user.choose(choices.response, "T (s)")
    user.pick(choices.transform.menu(), "T² (s²)")
    choices.use_sds.click()
    user.settle()
    return user


def test_uncertainties_are_offered_carried_through_and_drawn(pendulum):
    (drawn,) = bars(pendulum)
    assert (drawn.y_reach.tolist(), drawn.x_reach.tolist()) == (pytest.approx([0.02] * 4), [0.002] * 4)
    assert not shapes(pendulum, Segments) and not pendulum.window.sidebar.choices.use_sds.isVisible()
    card = pendulum.window.sidebar.results.card
    assert [name.text() for name in card.names.values()][1:] == ["χ²", "χ²/df", "p of χ²"]
    assert pendulum.state.fit.method.key == "york"
    pendulum.keys("Ctrl+Z")
    assert not bars(pendulum) and card.names["mse"].text().startswith("MSE")


def test_another_response_is_offered_its_own_uncertainties(pendulum):
    choices = pendulum.window.sidebar.choices
    pendulum.choose(choices.response, "t10")
    assert "σ of x" in pendulum.equation and choices.use_sds.isVisible()
    choices.use_sds.click()
    pendulum.settle()
    assert bars(pendulum)[0].y_reach.tolist() == [0.2] * 4


def test_one_tick_scales_the_errors(pendulum):
    known, fit = pendulum.state.inference.std_errors, pendulum.state.fit
    pendulum.window.sidebar.choices.more.click()
    pendulum.window.sidebar.choices.options.scaled.click()
    assert pendulum.state.inference.std_errors == pytest.approx(known * (fit.chi_squared / 2) ** 0.5)


def test_an_added_point_gets_the_usual_uncertainties(pendulum):
    pendulum.click(0.6, 1.2)
    assert pendulum.status.startswith("5 of 5") and (pendulum.cell(4, 1), pendulum.cell(4, 3)) == (
        "0.002",
        "0.2",
    )


def test_a_derived_value_is_typed_follows_a_drag_and_is_removed(pendulum):
    derived = pendulum.window.sidebar.results.derived
    pendulum.window.sidebar.results.derive.click()
    pendulum.type("g = 4*pi^2/slip\n")
    assert derived.field.fault == (11, 15)
    pendulum.keys(*["Backspace"] * 2)
    pendulum.type("\t\n")

    def expected():
        (_, slope), (_, error) = pendulum.state.fit.estimates, pendulum.state.inference.std_errors
        return f"g = {4 * np.pi**2 / slope:.2f} ± {4 * np.pi**2 * error / slope**2:.2f} m/s²"

    assert derived.entries[0].result.text() == (first := expected())
    pendulum.press(1, 2)
    pendulum.move(1, 2.05)
    assert derived.entries[0].result.text() == expected() != first
    pendulum.release()
    derived.entries[0].remove.click()
    assert not pendulum.state.document.derived and not derived.entries[0].isVisible()


def test_the_x_intercept_and_a_test_of_the_slope_are_offered(user):
    user.load(x=[0, 1, 2, 3], y=[2.1, 2.9, 3.9, 5.1])
    derived = user.window.sidebar.results.derived
    for place in (1, 2):
        derived.open(None)
        derived.offers[place].click()
    user.type("0.5\n")
    assert [entry.result.text() for entry in derived.entries] == [
        "x-intercept = -2.00 ± 0.23",
        "slope - 0.5 = 0.50 ± 0.06",
    ]


def test_demings_line_has_a_ratio_and_the_identity(user):
    user.load(x=[1, 2, 3, 4], y=[1, 3, 2, 4])
    choices = user.window.sidebar.choices
    user.choose(choices.fit.method, "Deming")
    assert user.equation == "y = 1·x + 0" and "y = x" in [key.text for key in user.plot.chart.legend()]
    choices.fit.setting.setFocus()
    choices.fit.setting.selectAll()
    user.type("1e9\n")
    assert user.equation == "y = 0.8·x + 0.5"


@pytest.fixture
def decay(user):
    user.window.opening.open_sample("decay")
    user.settle()
    return user


def test_a_curve_follows_a_drag_without_the_worker(decay):
    x, y = (np.array(decay.numbers(i)) for i in (0, 1))
    decay.press(x[3], y[3])
    with decay.held_up(decay.session.worker):
        decay.move(x[3], y[3] + 100)
        moved = [decay.state.table[i].values.whole(len(x)) for i in (0, 1)]
        wanted = curve_fit(lambda x, c, a, tau: c + a * np.exp(-x / tau), *moved, (30, 500, 200))[0]
        assert decay.state.fit_is_current and decay.state.fit.estimates == pytest.approx(wanted, rel=1e-4)
    decay.release()


def test_a_parameter_is_fixed_and_a_formula_is_typed(decay):
    choices = decay.window.sidebar.choices
    choices.fit.parameters.click()
    (form := dialog(decay)).parameters["c"].fixed.setChecked(True)
    form.accept()
    assert "Give c the value" in form.field.problem.text()
    form.parameters["c"].value.setText("30")
    form.accept()
    decay.settle()
    assert decay.equation.startswith("counts = 30 + ") and choices.shape.currentText() == "Decay"
    decay.choose(choices.shape, "Formula")
    (form := dialog(decay)).field.setText("p * q * exp(-x / tau)")
    form.accept()
    decay.settle()
    assert decay.equation.startswith("The data cannot determine p, q.") and set(decay.metrics.values()) == {
        "—"
    }
    decay.choose(choices.shape, "Line")
    assert decay.state.formula.is_straight_line


def test_replicates_show_as_means_and_unknowns_are_read_off_the_curve(user):
    user.paste(
        "dose\tOD 1\tOD 2\n"
        + "".join(f"{x}\t{x / (x + 4) + 0.09}\t{x / (x + 4) + 0.11}\n" for x in (0, 1, 2, 4, 8, 16))
    )
    user.accept_offer(user.window.notice, "Stack them")
    user.choose(user.window.sidebar.choices.shape, "Dose")
    user.command("means")
    (means,) = bars(user)
    assert means.y == pytest.approx(means.x / (means.x + 4) + 0.1) and means.y_reach == pytest.approx(
        0.02 / 2**0.5
    )
    assert user.plot.cloud.layers[0].markers.style is Marker.REPLICATE
    panel = user.panel("Calibrate")
    user.click_cell(0, 0, view := panel.sections[0].view)
    user.paste("A\t0.84\t0.86\nB\t1.5\t1.4\n")
    assert user.column(3, view)[:2] == ["12", "—"] and user.cell(1, 7, view).startswith("no solution")
    user.choose(panel.limit_sd, "SD of the blanks")
    rise = 3.3 * 0.02 / 2**0.5
    assert float(user.cell(0, 1, panel.sections[1].view)) == pytest.approx(4 * rise / (1 - rise), rel=1e-4)
