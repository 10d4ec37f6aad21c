"""Checks of what is on screen against a calculation that shares no code with the program."""

import numpy as np
import pytest
from PySide6.QtGui import QColor


def assert_shows_line_through(user, x, y):
    x, y = np.array(x, float), np.array(y, float)
    slope, intercept = np.polyfit(x, y, 1)
    residuals = y - (slope * x + intercept)
    shown = user.equation.split(" = ")[1].replace(" - ", " + -").split(" + ")
    assert [float(part.split("·")[0]) for part in shown] == pytest.approx(
        [slope, intercept], rel=6e-4, abs=1e-12
    )
    mse = np.mean(residuals**2)
    expected = {"r_squared": 1 - mse / y.var(), "rmse": mse**0.5, "mse": mse, "mae": np.abs(residuals).mean()}
    assert {key: float(text) for key, text in user.metrics.items()} == pytest.approx(
        expected, rel=6e-4, abs=1e-12
    )


def has_colour_near(image, x, y, colour, reach=2):
    wanted = np.array(QColor(colour).getRgb()[:3])
    around = [
        (round(x) + i, round(y) + j) for i in range(-reach, reach + 1) for j in range(-reach, reach + 1)
    ]
    return any(np.abs(image.pixelColor(*place).getRgb()[:3] - wanted).max() < 70 for place in around)


def is_painted(user, x, y, colour, plot=None):
    place = user.pixel(x, y, plot)
    return has_colour_near((plot or user.plot).grab().toImage(), place.x(), place.y(), colour)
