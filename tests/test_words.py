"""Every word of a line can be typed in Japanese and in Korean."""

from types import SimpleNamespace

import pytest
from msgspec.structs import replace

from combatlog.application.line_reader import read_request
from combatlog.engine.registry import load_ruleset
from combatlog.i18n import language
from combatlog.model.sheets import Sheet
from combatlog.parser.attacks import FIELDS
from combatlog.parser.commands import GM_COMMAND_PARSERS
from combatlog.parser.reactions import FIELDS as REACTION_FIELDS
from combatlog.parser.requests import HISTORY_VERBS, QUERIES
from combatlog.parser.settings import SELECTORS
from combatlog.words import Vocabulary

# What follows each verb in a line that is valid in every game that has the verb.
ARGUMENTS = {
    **dict.fromkeys(("pc", "foe"), "Cy 9"),
    **dict.fromkeys(("damage", "lose", "heal"), "Aki 3"),
    **dict.fromkeys(("remove", "reveal", "kill", "attack", "rescue", "cover", "block", "why"), "Orc"),
    **dict.fromkeys(("note", "say", "reroll", "use", "react", "whatif", "switch", "keep", "load", "title"), "x"),
    "update": "x",
    **dict.fromkeys(("bench", "revoke"), "Aki"),
    "unbench": "Bo",
    "clear": "burn",
    "reorder": "#1 #1",
    "use": "x Orc",
    **dict.fromkeys(("drop", "waive", "dispute"), "#1"),
    **dict.fromkeys(("amend", "insert"), "#1 next"),
    "option": "strict=on",
    "effect": "burn at=turn-end lose",
    "set": "Aki hp=3",
    "status": "Aki +burn",
    "rename": "Aki Cy",
    "roll": "2d6",
    "settle": "1 upheld",
}


def get_example_value(choices):
    if choices is None:
        return "on"
    return "9x9" if isinstance(choices, str) else choices[-1]


def iter_keyword_lines(rules):
    """(English word, a line with @ in its place) for every word that a game's lines can hold."""
    position = rules.rows[0] if rules.rows else "a1"
    conditions = " ".join(f"{name}={get_example_value(choices)}" for name, choices in rules.fields.items())
    arguments = ARGUMENTS | {"place": f"Aki {position}", "move": position, "field": conditions}
    skipped = (
        "accept",
        "decline",
        *["field"] * (not rules.fields),
    )  # tests/application/test_seats.py has the first two
    verbs = [verb for verb in (*GM_COMMAND_PARSERS, *HISTORY_VERBS, *QUERIES) if verb not in skipped]
    yield from ((verb, f"@ {arguments.get(verb, '')}") for verb in verbs)
    yield from ((verb, f"Aki @ {arguments.get(verb, '')}") for verb in (*rules.deeds, *rules.reactions))
    values = {"timing": rules.main_timing, "redirect": "Orc", "also": "Orc", "to": position, "push": position}
    values |= {"cost": 0, "fate": 0, "boost": 0}
    for start, keys in (("Aki use x Orc", FIELDS), ("Aki react x Orc", REACTION_FIELDS)):
        yield from ((key, f"{start} @={values.get(key, 2)}") for key in keys)
    for verb, settings in (("option", {"strict": ("off", "on"), **rules.options}), ("field", rules.fields)):
        for name, choices in settings.items():
            yield name, f"{verb} @={get_example_value(choices)}"
            yield from (
                (choice, f"{verb} {name}=@")
                for choice in choices or ()
                if isinstance(choices, tuple) and choice[0].isalpha()
            )
    for line, words in {
        "damage Aki 3 @": (*rules.kinds, "direct"),
        "Aki use x timing=@": rules.timings,
        "Aki use x tags=@": rules.tags,
        "Aki use x hit=9:@": ("crit", "fumble"),
        "Aki react x @": ("cancel",),
        "Aki react x hit=@": ("reroll",),
        "Aki move a1 @": rules.movement_modes,
        "place Aki @": rules.rows,
        "status Aki +@": rules.statuses,
        "set Aki @=2": (*rules.sheet_keys, "tags"),
        f"pc Cy 9 @={position}": ("at",),
        "pc Cy 9 @": ("secret",),
        "set Aki @=true": ("acted",),
        "set Aki acted=@": ("true", "false"),
        "start @=pc": ("first",) * bool(rules.rows),
        "effect burn at=@ lose": ("turn-start", "turn-end", "round-end"),
        "effect burn @=add": ("stack",),
        "effect burn stack=@": ("add", "highest", "replace", "apart"),
        "settle 1 @": ("upheld", "rejected", "withdrawn"),
        "status Aki +burn~@": ("use", "turn", "scene"),
        "status Aki +burn~@:Orc": ("start", "end"),
        "effect ward @=+1": (*SELECTORS, *rules.numbers),
        "effect ward hit=@": ("advantage", "disadvantage"),
        "Aki use x @": ("none",),
        "Aki use x @ Orc": ("on",),
        "Aki attack Orc @": (*rules.kinds, "miss"),
        "Aki @ x Orc": ("cast",),
        "Aki @": ("pass",),
        "lose @ 1": ("pcs", "foes"),
        "drop @": ("last",),
        "revoke @": ("spectators",),
        "option declarations=@": ("ask", "auto"),
    }.items():
        yield from ((word, line) for word in words)


@pytest.mark.parametrize("code", ["ja", "ko"])
@pytest.mark.parametrize("game", ["frontline", "loghorizon", "freeform"])
def test_every_word_of_a_line_can_be_typed_in_translation(table, game, code):
    rules = load_ruleset(game)
    view = table(game, "pc Aki 20; pc Bo 9; bench Bo; foe Orc 9 secret").session.view

    def parse(line):
        request = read_request(
            view, line, lambda *_: SimpleNamespace(sheets=[Sheet("Aki", "pc", {"hp": 9})], commands=())
        )
        return replace(request, text="")

    for english, line in iter_keyword_lines(rules):
        spellings = rules.words.get_spellings(english, code)
        assert spellings, f"{english} has no word"
        for word in spellings:
            assert parse(line.replace("@", word)) == parse(line.replace("@", english)), line.replace("@", word)


@pytest.mark.parametrize(
    ("code", "example", "typed"),
    [
        ("ja", "Aki attack Goblin1 hit=2d6+1 evade=8", "Aki 攻撃 Goblin1 命中=2d6+1 回避=8"),
        ("ja", "effect burn at=turn-end lose", "効果 burn 時点=ターン終了 減少"),
        ("ko", "pc Aki 20 at=c4 secret", "아군 Aki 20 위치=c4 비밀"),
        ("ko", "load log/start.toml", "불러오기 log/start.toml"),
        ("en", "set Aki hp=12 armor=2", "set Aki hp=12 armor=2"),
    ],
)
def test_an_example_is_shown_as_its_reader_would_type_it(code, example, typed):
    language.set(code)
    assert load_ruleset("freeform").words.translate_line(example) == typed


def test_a_word_with_two_senses_is_shown_by_sense_and_accepted_in_both():
    words = Vocabulary({"move": ("ムーブ", "무브"), "move/verb": ("移動", "이동")})
    language.set("ja")
    assert words.translate_line("Aki move c4 timing=move") == "Aki 移動 c4 タイミング=ムーブ"
    assert words.translate_keyword("move", "sheet") == "ムーブ"
    assert words.find_keyword("이동", ["move"]) == words.find_keyword("무브", ["move"]) == "move"
