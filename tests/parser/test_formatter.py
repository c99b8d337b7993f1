"""Formatting a request and parsing the line gives the request back, in every language."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from combatlog.application.line_reader import format_line, read_request
from combatlog.errors import Refused
from combatlog.i18n import LANGUAGES, language
from combatlog.parser.requests import get_record

SETUP = 'pc Aki 20; pc "Old Bo" 9; pc Next 9; foe オーガー 30; foe "d6, the (2nd)" 9; foe Magic 9\nlose Aki 1d6'
UNITS = st.sampled_from(["1", "2", "3", "11", "12", "13"])
TARGETS = st.lists(UNITS, min_size=1, max_size=3, unique=True).map(",".join)
ROLLS = st.sampled_from(["7", "[3,4]", "[6]+2", "[1,1]-1", "2d6+1", "3LH+4", "4d6kh3/2u"])
CHECKS = ROLLS | st.sampled_from(["12:crit", "-1:fumble", "(-1)", "+2", "-1d6", "2d6+hp/2", "+max-hp"])
TEXTS = st.sampled_from(["", "a long spear", "毒の沼 (north)", "see https://example.org"])


def concatenate(*parts):
    return st.tuples(*(st.just(part) if isinstance(part, str) else part for part in parts)).map("".join)


def choose_subset(*parts):
    return concatenate(*(st.just("") | concatenate(" ", part) for part in parts))


def generate_lines(rules):
    positions = st.sampled_from(rules.rows or ("a1", "c12"))
    kinds, numbers = st.sampled_from(rules.kinds), st.sampled_from(rules.numbers)
    status = concatenate(
        st.sampled_from(["burn", '"slow fuse"', "毒", *rules.statuses]),
        *map(st.sampled_from, (["", "(fire)"], ["", ":3"], ["", "~2", "~end:2", "~start", "~use"])),
    )
    gain, cure = concatenate("+", status), "-slow:1"
    timing = concatenate("timing=", st.sampled_from(rules.timings))
    costs = (
        timing,
        "cost=hp:2",
        "fate=0",
        "with=minor,fate2",
        "also=1,2",
        concatenate("push=", positions),
        concatenate("to=", positions),
    )
    amount = concatenate(st.sampled_from(["damage=", "lose=", "heal="]), ROLLS)
    attack = choose_subset(kinds, concatenate("hit=", CHECKS), "evade=2d6", amount, "tags=fire,odd", gain, cure, *costs)
    sheet = choose_subset(concatenate(numbers, "=3"), concatenate("at=", positions), "tags=boss", "max-hp=30")
    change = st.sampled_from(
        ["evade=+2", "hit=reroll", "damage=+3d6", "damage=[3]", "reduce=1d6", "cancel", "redirect=2"]
    )
    commands = st.one_of(
        concatenate(UNITS, st.sampled_from([" attack ", " use Spark ", ' use "Deep Cut" ']), TARGETS, attack),
        concatenate(UNITS, " move ", positions, st.sampled_from(["", *(f" {mode}" for mode in rules.movement_modes)])),
        concatenate(UNITS, " clear slow,burn:2"),
        concatenate(UNITS, " done"),
        concatenate(st.sampled_from(["pc Cy 9", "foe Bat*3 2", 'foe "Big Rat" 9 secret']), sheet, choose_subset(gain)),
        concatenate(st.sampled_from(["damage ", "lose ", "heal "]), TARGETS, " ", ROLLS),
        concatenate("damage ", TARGETS, " 3 ", kinds, " tags=fire"),
        concatenate("set ", TARGETS, " hp=3", sheet, choose_subset("acted=false")),
        concatenate("status ", TARGETS, " ", gain),
        concatenate(st.sampled_from(["remove ", "kill ", "bench ", "rest "]), TARGETS),
        concatenate("set ", TARGETS, " hp-=2 max-hp+=1 ", numbers, "=(-1)"),
        concatenate("set ", TARGETS, " hit+=1 ", numbers, "-=2", st.sampled_from(["~1", " ~start:1"])),
        concatenate(
            "effect ward ",
            numbers,
            st.sampled_from(["=+1", "=-1d4", "=*0"]),
            choose_subset("taken=/2", "hit=advantage", "tags=fire"),
        ),
        st.sampled_from(["1 use X none", "1 use X 11,12 save=9 evade=,3 damage=8,2d6", "1>11 miss", "lose foes 1,2,3"]),
        st.sampled_from(["1 roll 2d6+hp>=7 a secret door", "session", "session The Harbour", "title Ambush", "rest"]),
        concatenate("place ", UNITS, " ", positions),
        concatenate("rename ", UNITS, ' "New Name"'),
        concatenate(st.sampled_from(["roll ", "roll secret "]), ROLLS, " ", TEXTS),
        concatenate(st.sampled_from(["note x", "say x"]), TEXTS),
        st.sampled_from(["option strict=off", "effect burn at=turn-end lose stack=apart", "scenario", "end"]),
        st.sampled_from(["start first=foe", "start 1=[3,4] 11=9", "field distant narrow=2", "field -distant"])
        if rules.rows
        else st.just("start; next"),
    )
    return st.one_of(
        concatenate(st.sampled_from(["", "amend #2 ", "insert #1 "]), commands),
        concatenate(commands, "; ", commands),
        concatenate(UNITS, " react Guard ", TARGETS, " ", change, choose_subset("#2", gain, *costs, "! why not")),
        concatenate(UNITS, " cover ", UNITS),
        concatenate(st.sampled_from(["reroll #2 Aki lose=[3] cocked", "reroll cocked", "1 reroll hit"])),
        concatenate(st.sampled_from(["waive #2 ", "dispute #2 ", "settle 1 upheld "]), TEXTS),
        st.sampled_from(
            [
                "undo",
                "redo 3",
                "drop #2",
                "reorder 1 2",
                "revoke 1",
                "revoke spectators",
                'whatif "a b" #2',
                "switch x",
                "keep x",
                'why "Old Bo" hp',
            ]
        ),
    )


def strip_text(request):
    record = get_record(request)
    return replace(request, text="", **{"record": replace(record, text="")} if record not in (None, request) else {})


@pytest.mark.parametrize("game", ["frontline", "loghorizon", "freeform"])
def test_a_formatted_request_parses_to_itself(table, game):
    view, parsed_lines = table(game, SETUP).session.view, []

    @settings(max_examples=400)
    @given(generate_lines(view.rules))
    def check_round_trip(line):
        try:
            request = read_request(view, line)
        except Refused:  # such as a command for a unit that the previous command removed
            return
        parsed_lines.append(line)
        for code in LANGUAGES:
            language.set(code)
            formatted = format_line(view, request)
            assert strip_text(read_request(view, formatted)) == strip_text(request), formatted

    check_round_trip()
    assert len(parsed_lines) > 300
