"""The system's language, `--help`, and the progress display."""

import io
import re
import sys
from types import SimpleNamespace

import pytest

from combatlog.progress import track_progress
from combatlog.ui.cli.group import COMMANDS
from combatlog.ui.terminal import progress_bar, system_language


class FakeTerminal(io.StringIO):
    def isatty(self):
        return True


@pytest.mark.parametrize(("language_id", "expected"), [(0x411, "ルール"), (0x412, "규칙"), (0x407, "rule")])
def test_windows_uses_the_display_language_when_no_variable_is_set(cli, monkeypatch, language_id, expected):
    for name in ("LC_ALL", "LC_MESSAGES", "LANG"):
        monkeypatch.delenv(name, raising=False)
    kernel32 = SimpleNamespace(GetUserDefaultUILanguage=lambda: language_id)
    monkeypatch.setattr(system_language, "sys", SimpleNamespace(platform="win32"))
    monkeypatch.setattr("ctypes.windll", SimpleNamespace(kernel32=kernel32), raising=False)
    assert expected in cli("rules", "--help").stdout


@pytest.mark.parametrize(("code", "script"), [("ja", "[ぁ-ん]"), ("ko", "[가-힣]")])
def test_every_command_has_translated_help(cli, code, script):
    for name, get_command in COMMANDS.items():
        command, output = get_command(), " ".join(cli(name, "--help", "--lang", code).stdout.split())
        assert re.search(script, output)
        for text in filter(None, (command.help, *(getattr(parameter, "help", "") for parameter in command.params))):
            assert " ".join(text.split())[:40] not in output, name


@pytest.mark.parametrize(
    ("stream", "delay", "is_shown"), [(FakeTerminal, 0, True), (FakeTerminal, 1000, False), (io.StringIO, 0, False)]
)
def test_progress_is_shown_only_for_slow_work_at_a_terminal_and_is_erased(monkeypatch, stream, delay, is_shown):
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setattr(progress_bar, "DISPLAY_DELAY", delay)
    monkeypatch.setattr(sys, "stderr", stderr := stream())
    with progress_bar.show_progress():
        assert list(track_progress(range(1024), "Working")) == list(range(1024))
    output = stderr.getvalue()
    assert ("25%" in output and output.endswith(progress_bar.ERASE_ROW)) if is_shown else not output
