"""prompt_toolkit controls for styled lines. Text is passed as fragments, and never parsed as markup."""

from collections.abc import Callable

from prompt_toolkit import Application
from prompt_toolkit.formatted_text import StyleAndTextTuples
from prompt_toolkit.key_binding import KeyBindings
from prompt_toolkit.layout import Container, HSplit, Layout, UIContent, UIControl, Window
from prompt_toolkit.styles import Style

from combatlog.presentation.text.lines import Line, escape_controls

STYLE = Style.from_dict(
    {
        "bold": "bold",
        "dim": "dim",
        "good": "ansigreen",
        "warn": "ansiyellow",
        "bad": "ansired",
        "pc": "bold ansicyan",
        "foe": "bold ansimagenta",
        "whatif": "ansiyellow reverse",  # reversed, so that it stands out under NO_COLOR too
    }
)


def to_fragments(spans: Line) -> StyleAndTextTuples:
    return [(style and f"class:{style}", escape_controls(text)) for style, text in spans]


class FillControl(UIControl):
    """Fills the available area with `draw(width, height)`."""

    def __init__(self, draw: Callable[[int, int], list[Line]]) -> None:
        self._draw = draw

    def create_content(self, width: int, height: int) -> UIContent:
        lines = self._draw(width, height)
        return UIContent(lambda index: to_fragments(lines[index]), len(lines), show_cursor=False)


class FitControl(FillControl):
    """Shows `draw(width)`, and requests its row count as the height."""

    def __init__(self, draw: Callable[[int], list[Line]]) -> None:
        super().__init__(lambda width, _: draw(width))

    def preferred_height(self, width: int, *_: object) -> int:
        return len(self._draw(width, 0))


def create_application(
    draw_screen: Callable[[int, int], list[Line]],
    input_window: Container,
    draw_footer: Callable[[int], list[Line]],
    keys: KeyBindings,
) -> Application[None]:
    rows = [Window(FillControl(draw_screen)), input_window, Window(FitControl(draw_footer), dont_extend_height=True)]
    app: Application[None] = Application(Layout(HSplit(rows), input_window), STYLE, key_bindings=keys, full_screen=True)
    app.ttimeoutlen, app.timeoutlen = 0.05, 0.1  # so that Esc is handled without a noticeable delay
    return app
