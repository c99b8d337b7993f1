"""Plays fights in the line language, with expectations between the lines.

    LINE                      must be accepted, with no breach
    LINE => refused           or `=> breach=ID`, `=> waived=ID`: among its findings
    LINE => has=a,b           or `=> lacks=a,b`: substrings of the JSON response
    label: LINE               later lines write $label for its action number
    remember NAME             keep the state, for `expect same=NAME`
    expect UNIT key=value     a pool, a field of the unit, values.KEY, or statuses=name:value,name
    expect key=value          a field of the state, field.NAME, order, breaches, origins, void, disputes or same

Lists are comma-separated, and `-` is empty or null.
"""

import json
import re
import shlex

import msgspec

from combatlog.application.session import Session
from combatlog.errors import Refused
from combatlog.presentation.responses import build_response, serialize_refusal
from combatlog.presentation.text.lines import render_lines

MARKER = re.compile(r"|refused|(breach|waived|has|lacks)=\S.*")


class CaseDriver:
    def __init__(self, path, rules):
        self.path = path
        self.session = Session.create(path, rules)
        self.action_numbers, self._saved_states = {}, {}

    @property
    def battle(self):
        return self.session.view.battle

    def reopen_log(self):
        self.session.close()
        self.session = Session.open(self.path)

    def send_line(self, line):
        """The JSON that a bot would get."""
        try:
            data = build_response(self.session, self.session.execute_line(self._substitute_labels(line))).data
        except Refused as refusal:
            data = serialize_refusal(refusal)
        return msgspec.json.decode(msgspec.json.encode(data))

    def preview_line(self, line):
        return self.session.preview_request(self.session.parse_line(line))

    def run_query(self, line):
        response = self.send_line(line)
        assert response["ok"], response["error"]
        return response["result"]

    def render_line(self, line):
        """What a terminal would show."""
        return render_lines(
            build_response(self.session, self.session.execute_line(self._substitute_labels(line))).render_lines()
        )

    def run_script(self, script):
        for line in map(str.strip, script.splitlines()):
            verb, _, rest = line.partition(" ")
            if verb == "expect":
                self._check_expectations(shlex.split(self._substitute_labels(rest)))
            elif verb == "remember":
                self._saved_states[rest] = self.battle
            elif verb.endswith(":"):
                self.action_numbers[verb[:-1]] = self._play_line(rest)["action"]
            elif line and not line.startswith("//"):
                self._play_line(line)
        return self

    def _substitute_labels(self, line):
        return re.sub(r"\$(\w+)", lambda found: str(self.action_numbers.get(found[1], found[0])), line)

    def _play_line(self, marked_line):
        line, _, marker = marked_line.partition(" => ")
        if not MARKER.fullmatch(marker):
            raise ValueError(f"unknown marker {marker!r} in {marked_line!r}")
        kind, _, argument = marker.partition("=")
        response = self.send_line(line)
        assert response["ok"] == (kind != "refused"), f"{line}: {response}"
        findings = [f"{each['verdict']}={each['rule']}" for each in response.get("findings", [])]
        assert kind not in ("breach", "waived") or marker in findings, f"{line}: {findings}"
        assert kind == "breach" or not any(each.startswith("breach=") for each in findings), f"{line}: {response}"
        for text in argument.split(",") if kind in ("has", "lacks") else ():
            assert (text in json.dumps(response, ensure_ascii=False)) == (kind == "has"), f"{marked_line}: {response}"
        return response

    def _check_expectations(self, tokens):
        state, name = self.run_query("state"), None if "=" in tokens[0] else tokens[0]
        for key, _, expected in (token.partition("=") for token in tokens[bool(name) :]):
            if key == "same":
                assert _strip_roll_counters(self.battle) == _strip_roll_counters(self._saved_states[expected])
            else:
                actual = _format_value(
                    _get_unit_value(state, name, key) if name else self._get_battle_value(state, key)
                )
                assert actual == expected, f"{' '.join(tokens)}: {key} is {actual}"

    def _get_battle_value(self, state, key):
        if key in ("breaches", "origins"):
            breaches = [each for each in self.run_query("audit")["findings"] if each["verdict"] == "breach"]
            return sorted({each["rule"] for each in breaches}) if key == "breaches" else [b["origin"] for b in breaches]
        if key == "disputes":
            return [dispute["status"] for dispute in self.run_query("audit")["disputes"]]
        if key == "void":
            return [action["action"] for action in self.run_query("log")["actions"] if action["void"]]
        return state["field"].get(key[6:]) if key.startswith("field.") else state[key]


def _strip_roll_counters(battle):
    return msgspec.structs.replace(battle, rolls={})


def _get_unit_value(state, name, key):
    (unit,) = [unit for unit in state["units"] if unit["name"] == name]
    if key == "statuses":
        return sorted(each["name"] + ("" if each["value"] is None else f":{each['value']}") for each in unit[key])
    if key.startswith("values."):
        return unit["values"][key.removeprefix("values.")]
    return unit["pools"][key] if key in unit["pools"] else unit[key]


def _format_value(value):
    if isinstance(value, list):
        return ",".join(map(_format_value, value)) or "-"
    return "-" if value is None else str(value).lower() if isinstance(value, bool) else str(value)
