"""Translation through gettext. The English text is the message id in the catalogues under `locale/`."""

import os
from contextvars import ContextVar
from functools import cache
lazy from gettext import GNUTranslations

LANGUAGES = ("en", "ja", "ko")
language: ContextVar[str] = ContextVar("language", default="en")


def tr(text: str, /, **values: object) -> str:
    """Translate `text` into the current language, and format its `{fields}` with `values`."""
    if (code := language.get()) != "en" and text:  # gettext maps the empty id to the catalogue's header
        text = load_translations(code).gettext(text)
    return text.format_map(values) if values else text


def trn(singular: str, plural: str, count: int, /, **values: object) -> str:
    """Translate the form that fits `count`, and format it with `values` and the field `{count}`."""
    if (code := language.get()) == "en":
        return (singular if count == 1 else plural).format(count=count, **values)
    return load_translations(code).ngettext(singular, plural, count).format(count=count, **values)


def N_(text: str) -> str:
    """Mark `text` for extraction. It is passed to `tr` when it is displayed."""
    return text


@cache
def load_translations(code: str) -> GNUTranslations:
    with open(os.path.join(os.path.dirname(__file__), "locale", code, "combatlog.mo"), "rb") as file:
        return GNUTranslations(file)
