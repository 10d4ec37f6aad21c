"""This is where icons, samples and translations lie, in a clone, a wheel or the self-contained program."""

from pathlib import Path

RESOURCES = Path(__file__).resolve().parents[2] / "resources"
