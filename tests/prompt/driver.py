"""Drives the full-screen application: sends keys through a pipe, and reads the rendered screen."""

import asyncio
import io
import select
import time
from contextlib import ExitStack

from prompt_toolkit.application import create_app_session
from prompt_toolkit.data_structures import Size
from prompt_toolkit.input import create_pipe_input
from prompt_toolkit.output.vt100 import Vt100_Output

from combatlog.ui.prompt.application import Prompt

UP, DOWN, RIGHT, LEFT, HOME, END = (f"\x1b[{letter}" for letter in "ABCDHF")
PAGE_UP, PAGE_DOWN, BACKSPACE = "\x1b[5~", "\x1b[6~", "\x7f"
CTRL_C, CTRL_D, CTRL_R, CTRL_U = "\x03", "\x04", "\x12", "\x15"


def bracket_paste(text):
    return f"\x1b[200~{text}\x1b[201~"


class PromptDriver:
    def __init__(self, session, screen_class=Prompt, columns=80, rows=24):
        self.size, self.written = Size(rows, columns), io.StringIO()
        self._stack, self._loop = ExitStack(), asyncio.new_event_loop()
        self._pipe = self._stack.enter_context(create_pipe_input())
        output = Vt100_Output(self.written, lambda: self.size, "xterm", enable_cpr=False)
        with create_app_session(self._pipe, output):
            self.screen = screen_class(session)
            self.app = self.screen.app
            self._errors = []
            self._loop.set_exception_handler(lambda _, context: self._errors.append(context))
            self._task = self._loop.create_task(self.app.run_async(set_exception_handler=False, handle_sigint=False))
        self.wait_until(lambda: self.app.render_counter)

    def send_keys(self, keys):
        """Send `keys`, and wait for the repaint."""
        self._pipe.send_text(keys)
        return self.wait_until(lambda: not select.select([self._pipe.fileno()], [], [], 0)[0])

    def wait_until(self, condition):
        async def poll_condition():
            deadline = time.monotonic() + 30
            while not self._task.done() and not self._errors and (self.app.invalidated or not condition()):
                assert time.monotonic() < deadline, self.text
                await asyncio.sleep(0)
            while not self._task.done() and self.app.is_done:
                await asyncio.sleep(0)

        self._loop.run_until_complete(poll_condition())
        assert not self._errors, self._errors
        return self

    @property
    def has_exited(self):
        return self._task.done()

    @property
    def rows(self):
        cells = self.app.renderer.last_rendered_screen.data_buffer
        return ["".join(cells[y][x].char for x in range(self.size.columns)).rstrip() for y in range(self.size.rows)]

    @property
    def text(self):
        return "\n".join(self.rows)

    @property
    def input(self):
        """The input text, with a | at the cursor."""
        document = self.app.current_buffer.document
        return f"{document.text_before_cursor}|{document.text_after_cursor}"

    def get_style(self, row, column):
        return self.app.renderer.last_rendered_screen.data_buffer[row][column].style

    def close(self):
        if not self._task.done():
            self.app.exit()
        self._loop.run_until_complete(self._task)
        self._loop.close()
        self._stack.close()
