"""Selects the language of the output."""

import os
import sys
lazy import ctypes
lazy import locale

from combatlog.i18n import LANGUAGES, language


def select_language(requested_name: str = "") -> str:
    """Set and return the language of `requested_name` or else of the system. An unsupported one gives English."""
    name = (requested_name or _get_locale_name()).lower()
    language.set(code := name[:2] if name[:2] in LANGUAGES and not name[2:3].isalpha() else "en")
    return code


def _get_locale_name() -> str:
    name = next(filter(None, map(os.environ.get, ("LC_ALL", "LC_MESSAGES", "LANG"))), "")
    if not name and sys.platform == "win32":  # Windows sets none of these variables
        return locale.windows_locale.get(ctypes.windll.kernel32.GetUserDefaultUILanguage(), "")
    return name
