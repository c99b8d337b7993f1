import json
from contextlib import suppress
from copy import deepcopy
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from combatlog.errors import Refused
from combatlog.exchange.sheets.document import iter_levels
from combatlog.exchange.sheets.toml_skills import SKILL_KEYS
from combatlog.exchange.sheets.toml_units import UNIT_KEYS
from tests.sheets.factories import build_character, build_clipboard, build_enemy, build_enemy_skill, build_pc_skill

TEXT_FRAGMENTS = [
    *"0129DdSR+-*/×()[]【】〔〕「」:、。~ \"\0²٣",
    "〔マイナー〕", "ダメージに+", "の時、", "あなたの", "この効果は", "を解除する",
    "ではなく", "[即時移動]", "Sqまで", "する",
    "SR", "【攻撃力】", "の物理ダメージ", "を与える。", "[追撃:", "対象に", "体",
    "対決(", "/回避)", "ヘイト", "シーン", "回", "power", "wide", "scene", "9" * 30,
]  # fmt: skip
TEXT = st.lists(st.sampled_from(TEXT_FRAGMENTS), max_size=8).map("".join)
SCALAR = st.one_of(TEXT, st.integers(), st.booleans(), st.floats(allow_nan=False, allow_infinity=False))
VALUE = st.recursive(
    SCALAR | st.none(),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(TEXT, inner, max_size=2),
    max_leaves=3,
)
GAMES = st.sampled_from(["loghorizon", "frontline", "freeform"])
VALID_DOCUMENTS = [
    build_character(build_pc_skill("［硬直］を与える。")),
    [build_enemy(build_enemy_skill(""))],
    build_clipboard(),
    {"skills": [build_pc_skill("")]},
]


@pytest.mark.parametrize("valid_document", VALID_DOCUMENTS)
@given(data=st.data())
def test_json_with_any_value_replaced_is_read_or_refused(parse_sheet, valid_document, data):
    document = deepcopy(valid_document)
    tables = [each for level in iter_levels(document) for each in level if isinstance(each, dict)]
    table = data.draw(st.sampled_from(tables))
    table[data.draw(st.sampled_from(sorted(table)))] = data.draw(VALUE)
    with suppress(Refused):
        assert isinstance(parse_sheet(document), list)


@given(text=TEXT, field=st.sampled_from(["function", "roll", "target", "range", "cost", "limit", "timing"]))
def test_no_wording_of_a_skill_stops_its_owner_from_loading(parse_sheet, text, field):
    assert parse_sheet(build_character(build_pc_skill("") | {field: text.replace("\0", "")}))


@pytest.mark.parametrize(("table", "keys"), [("", (*UNIT_KEYS[1:], "mp", "power")), ("[pc.Aki.skill.Cut]", SKILL_KEYS)])
@given(data=st.data(), value=SCALAR | st.lists(SCALAR, max_size=2), rules=GAMES)
def test_toml_with_any_value_is_read_or_refused(parse_sheet, table, keys, data, value, rules):
    with suppress(Refused):
        assert parse_sheet(
            f"[pc.Aki]\nhp = 5\n{table}\n{data.draw(st.sampled_from(keys))} = {json.dumps(value)}", rules
        )


@given(cut=st.integers(0, 1200), piece=TEXT)
def test_a_garbled_toml_file_is_read_or_refused(parse_sheet, cut, piece):
    text = (Path(__file__).parents[2] / "samples/frontline-party.toml").read_text("utf-8")
    with suppress(Refused):
        assert isinstance(parse_sheet(text[:cut] + piece + text[cut + 1 :], "frontline"), list)


OVERSIZED_FILES = {
    "big.toml": ("#" * 1_000_001, "limit of 1 MB"),
    "big.json": (" " * 5_000_001, "limit of 5 MB"),
    "deep.json": ("[" * 100_000, "nested more than 20"),
    "nested.json": ("[" * 21 + "]" * 21, "nested more than 20"),
    "deep.toml": ("a = " + "[" * 100_000, "nested more than 20"),
    "dotted.toml": ("a." * 100_000 + "a = 1", "nested more than 20"),
    "many.json": ("[" + "0," * 200_000 + "0]", "more than 200000 values"),
    "digits.json": ('{"name": "x", "hit_point": ' + "9" * 5_000 + "}", "not valid JSON"),
    "long.json": (json.dumps([build_enemy(build_enemy_skill("x" * 1_000))] * 301), "300000 characters of text"),
    "hex.toml": ("[pc.Aki]\nhp = 0x" + "f" * 5_000, "Numbers go up to"),
    "surrogate.json": ('{"name": "\\ud800", "hit_point": 1}', "not text"),
    "wordy.toml": (
        "[pc.Aki]\nhp = 1\n" + "".join(f"skill.s{n}.manual = '{'x' * 9_000}'\n" for n in range(40)),
        "300 kB",
    ),
}


@pytest.mark.parametrize("name", OVERSIZED_FILES)
def test_a_file_past_a_limit_is_refused(get_refusal, name):
    assert OVERSIZED_FILES[name][1] in get_refusal(OVERSIZED_FILES[name][0], name=name)
