import json

import pytest

from combatlog.engine.registry import load_ruleset
from combatlog.errors import Refused
from combatlog.exchange.sheets import read_contents


@pytest.fixture
def write_sheet(tmp_path):
    """Text becomes a TOML file, and anything else a JSON file."""

    def write_file(content, name=""):
        path = tmp_path / (name or ("sheet.toml" if isinstance(content, str) else "sheet.json"))
        path.write_text(content if isinstance(content, str) else json.dumps(content, ensure_ascii=False), "utf-8")
        return path

    return write_file


@pytest.fixture
def parse_sheet(write_sheet):
    return lambda content, rules="loghorizon", name="": (
        read_contents(str(write_sheet(content, name)), load_ruleset(rules)).sheets
    )


@pytest.fixture
def get_refusal(parse_sheet):
    def message(*arguments, **options):
        with pytest.raises(Refused) as caught:
            parse_sheet(*arguments, **options)
        return str(caught.value)

    return message
