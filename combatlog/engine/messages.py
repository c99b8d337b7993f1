"""Messages that are translated when they are displayed, so that they can be stored in any language."""

from msgspec import Struct

from combatlog.i18n import tr
from combatlog.words import Vocabulary


class Keyword(Struct, frozen=True, array_like=True):
    """A message parameter that is a word of the game's vocabulary."""

    word: str


class DeferredMessage(Struct, frozen=True, array_like=True):
    id: str  # the English text
    parameters: dict[str, str | int | Keyword] = {}

    def render(self, words: Vocabulary) -> str:
        """Return the text in the current language."""
        values = {
            name: words.translate_keyword(value.word) if isinstance(value, Keyword) else value
            for name, value in self.parameters.items()
        }
        return tr(self.id, **values)


def Message(text: str, /, **parameters: str | int | Keyword) -> DeferredMessage:
    """Mark `text` for extraction, and bind its `{fields}` to `parameters`."""
    return DeferredMessage(text, parameters)
