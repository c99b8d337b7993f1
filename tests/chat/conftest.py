import json

import pytest

from tests.chat.factories import build_classic_html


class ChatLog:
    """One log, used through the command line."""

    def __init__(self, cli, directory):
        self._cli, self.directory, self.path = cli, directory, directory / "game.combatlog"

    def run_command(self, command, *arguments):
        return self._cli(command, self.path, *arguments)

    def run_json(self, command, *arguments):
        result = self.run_command(command, *arguments, "--json")
        assert result.exit_code == 0, result.stdout
        return json.loads(result.stdout)

    def create_log(self, rules, *lines):
        self.run_json("new", "--rules", rules)
        self.play_lines(*lines)

    def play_lines(self, *lines):
        return [self.run_json("do", line) for line in lines][-1]

    def write_export(self, export):
        """A list of messages stands for their classic page."""
        export = build_classic_html(export) if isinstance(export, list) else export
        (path := self.directory / "export").write_bytes(export.encode() if isinstance(export, str) else export)
        return path

    def import_chat(self, export, *options):
        return self.run_json("import", self.write_export(export), *options)

    def get_unit(self, name):
        return next(unit for unit in self.run_json("state")["units"] if unit["name"] == name)

    def get_hp(self, name):
        return self.get_unit(name)["pools"]["hp"]

    def find_action(self, text):
        return next(action for action in self.run_json("log")["actions"] if text in action["text"])

    def find_number(self, text):
        return f"#{self.find_action(text)['action']}"

    def get_events(self, kind):
        return [
            event for action in self.run_json("log")["actions"] for event in action["events"] if event["type"] == kind
        ]

    def get_anomaly_kinds(self):
        return [each["kind"] for each in self.run_json("audit")["chat"]]


@pytest.fixture
def game(cli, tmp_path):
    return ChatLog(cli, tmp_path)
