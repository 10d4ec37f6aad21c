"""Shortcuts are written for Windows and Linux. Qt reads Ctrl as ⌘ on macOS, where some must differ."""

import sys

CONTROL = "⌘" if sys.platform == "darwin" else "Ctrl"
ON_MACOS = {
    # The system hides, minimises and shows the desktop with these.
    "Ctrl+H": "Ctrl+Alt+F",
    "Ctrl+M": "Ctrl+Shift+M",
    "F11": "Ctrl+Shift+P",
    # Laptops have no key that deletes forwards.
    "Ctrl+Delete": "Ctrl+Backspace",
    # On many keyboards, Option with a digit types a sign that formulas need.
    **{f"Alt+{digit}": f"Ctrl+Alt+{digit}" for digit in range(1, 10)},
}


def shortcut(keys: str) -> str:
    return ON_MACOS.get(keys, keys) if sys.platform == "darwin" else keys


def shortcut_name(keys: str) -> str:
    return shortcut(keys).replace("Ctrl", CONTROL)
