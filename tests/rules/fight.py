"""Fights as in `tests/driver.py`, with findings given exactly.

LINE => RULE:ORIGIN ...       the line has these breaches, and no other
try LINE [=> ...]             the same, and then it is undone
"""

from msgspec.structs import replace

from combatlog.engine.validator import validate_action
from combatlog.model.events import Rolled
from combatlog.model.sheets import Sheet


class Fight:
    def __init__(self, table):
        self.table, self.session = table, table.session

    def play_script(self, script):
        with self.session.transaction():
            for marked in map(str.strip, script.splitlines()):
                line, _, expected = marked.removeprefix("try ").partition(" => ")
                if ":" in expected:
                    response = self.table.send_line(line)
                    assert response["ok"], f"{line}: {response}"
                    found = [_format_finding(each["rule"], each["origin"]) for each in response["findings"]]
                    assert sorted(found) == sorted(expected.split()), f"{line}: {response}"
                else:
                    self.table.run_script(marked.removeprefix("try "))
                if marked.startswith("try "):
                    self.table.run_script("undo")
        return self

    def get_unit(self, name):
        return self.table.battle.units[name.lower()]

    def _get_last_action(self):
        before, actions = self.session.view.get_latest_actions(1)
        if reaction := actions[0].reaction:
            return self.session.view.before_action(reaction.answers).battle, self.session.view.find_action(
                reaction.answers
            )[1]
        return before, actions[0]

    def get_events(self, kind):
        """Of the last action, or of the one that it answers."""
        return [event for event in self._get_last_action()[1].events if type(event) is kind]

    def get_roll(self, purpose):
        (rolled,) = [each for each in self.get_events(Rolled) if each.purpose == purpose and not each.discarded]
        return rolled

    def validate_edited(self, *edits):
        """The breaches that the last action would have with its events edited."""
        before, action = self._get_last_action()
        events = list(action.events)
        for edit in edits:
            edited = edit(events)
            assert edited != events, "the edit found nothing to change"
            events = edited
        findings, _ = validate_action(self.session.rules, before, replace(action, events=tuple(events)))
        return " ".join(
            sorted({_format_finding(each.rule, each.origin) for each in findings if each.verdict == "breach"})
        )

    def get_unchecked_rules(self):
        findings = self.table.run_query("audit")["findings"]
        return sorted({each["rule"].partition(".")[2] for each in findings if each["verdict"] == "unchecked"})


def _format_finding(rule, origin):
    return f"{rule.partition('.')[2]}:{origin}"


def _matches_event(event, kind, fields):
    return type(event) is kind and all(getattr(event, key) == value for key, value in fields.items())


def remove_events(kind, /, **fields):
    return lambda events: [event for event in events if not _matches_event(event, kind, fields)]


def replace_events(kind, where=None, /, **changes):
    return lambda events: [
        replace(each, **changes) if _matches_event(each, kind, where or {}) else each for each in events
    ]


def append_events(*more):
    return lambda events: [*events, *more]


def build_sheet(name, side, *skills, at=None, tags=(), **values):
    return Sheet(name, side, {"hp": 30, **values}, tags, skills, position=at)
