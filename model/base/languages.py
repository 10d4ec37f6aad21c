"""This finds which of the program's languages the user wants."""

import os
import re
import sys
from collections.abc import Iterable

ENGLISH = "en"
LANGUAGES = {ENGLISH: "English", "zh_CN": "简体中文", "zh_TW": "繁體中文"}
"""Each is named in itself, for those who cannot read the present one."""


def closest(names: Iterable[str]) -> str:
    """Return the first language that we have, from names such as `zh_HK.UTF-8` or `zh-Hant-TW`."""
    for name in names:
        language, *rest = re.split("[-_.@]", name.lower())
        if language == "zh":
            is_traditional = "hans" not in rest and {"hant", "tw", "hk", "mo"} & {*rest}
            return "zh_TW" if is_traditional else "zh_CN"
        if language in (ENGLISH, "c", "posix"):
            break
    return ENGLISH


def asked_for() -> list[str]:
    """List the languages of the environment, in gettext's order, or else those of Windows."""
    for variable in ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG"):
        if names := os.environ.get(variable):
            return names.split(":")
    if sys.platform == "win32":
        import ctypes
        import locale

        return [locale.windows_locale.get(ctypes.windll.kernel32.GetUserDefaultUILanguage(), ENGLISH)]
    return []
