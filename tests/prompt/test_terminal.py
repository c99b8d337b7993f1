"""The installed command, in a pseudo-terminal and in a shell."""

import os
import re
import select
import subprocess
import sys

import pytest

from combatlog.storage.backups import list_automatic_backups

pty = pytest.importorskip("pty")
COLOUR = re.compile(r"\x1b\[(?:[0-9]+;)*(?:3[0-8]|4[0-8]|9[0-7])[;m]")


def run_in_pty(command, exchanges, exit_code=0, **environment):
    """For each of `exchanges`, wait for its text and send its keys. Return the whole output."""
    master_fd, slave_fd = pty.openpty()
    environment = {key: value for key, value in os.environ.items() if key != "NO_COLOR"} | environment
    child = subprocess.Popen(
        [sys.executable, "-m", "combatlog", *command],
        stdin=slave_fd,
        stdout=slave_fd,
        stderr=slave_fd,
        env=environment | {"TERM": "xterm"},
    )
    written = b""
    try:
        for expected_text, keys in exchanges:
            while expected_text.encode() not in written:
                assert select.select([master_fd], [], [], 60)[0], written
                written += os.read(master_fd, 65536)
            os.write(master_fd, keys.encode())
        while child.poll() is None:
            if select.select([master_fd], [], [], 0.05)[0]:
                written += os.read(master_fd, 65536)
        assert child.returncode == exit_code
    finally:
        child.kill()
        os.close(master_fd)
        os.close(slave_fd)
    return written.decode(errors="replace")


@pytest.mark.parametrize("no_colour", [{}, {"NO_COLOR": "1"}], ids=["colour", "NO_COLOR"])
def test_play_in_a_terminal_saves_each_line_and_respects_no_color(fight, no_colour):
    written = run_in_pty(
        ["play", fight.path], [("Goblin2", "１＞１１　１２・８　９\r"), ("armour", "\x04")], **no_colour
    )
    assert bool(COLOUR.search(written)) != bool(no_colour)
    fight.reopen_log()
    fight.run_script("expect Goblin1 hp=2")
    assert list_automatic_backups(str(fight.path))


def test_ctrl_c_stops_a_simulation_and_keeps_the_prompt_open(table):
    duel = table("freeform", "pc Aki 900 power=1d6; foe Orc 900 power=1d6; start")
    exchanges = [("Orc", "simulate 100000\r"), ("Simulating", "\x03"), ("Stopped.", "\x15set Orc hp=7\r\x04")]
    run_in_pty(["play", duel.path], exchanges)
    duel.reopen_log()
    duel.run_script("expect Orc hp=7")


def test_a_what_if_from_the_replay_goes_on_at_the_prompt(fight):
    run_in_pty(["replay", fight.path], [("replay", "3\rwtry\r"), ("completes", "11-4\r"), ("armour", "\x04")])
    fight.reopen_log()
    fight.run_script("expect Goblin1 hp=10\nswitch try\nexpect Goblin1 hp=7")


def test_commands_without_a_prompt_do_not_import_it(fight, process):
    done = process("do", fight.path, "help", env={"PYTHONPROFILEIMPORTTIME": "1"}, text=True)
    assert "combatlog.application.session" in done.stderr
    assert "prompt_toolkit" not in done.stderr


@pytest.mark.parametrize(("shell", "position"), [("bash", "1"), ("zsh", "1"), ("fish", "rep")])
def test_the_shell_completes_commands(process, shell, position):
    asked = {"_COMBATLOG_COMPLETE": f"{shell}_complete", "COMP_WORDS": "combatlog rep", "COMP_CWORD": position}
    assert "replay" in process(env=asked, text=True).stdout


@pytest.mark.parametrize(("answer", "hp"), [("y\n", 10), ("n\n", 6)])
def test_do_asks_before_keep_at_a_terminal(fight, answer, hp):
    fight.run_script("whatif flee\nswitch main\n11-5")
    run_in_pty(["do", fight.path, "keep flee"], [("Keep this what-if?", answer)], exit_code=0 if hp == 10 else 2)
    fight.reopen_log()
    fight.run_script(f"expect Goblin1 hp={hp}")
