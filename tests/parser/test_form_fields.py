import pytest

from combatlog.application.line_reader import create_context
from combatlog.errors import Refused
from combatlog.parser.form_fields import parse_roll_text, parse_status_text
from combatlog.parser.formatter import format_roll_text, format_status_text


@pytest.mark.parametrize(
    ("text", "expected"),
    [("3,4", "[3,4]"), ("３　４", "[3,4]"), (" 11 ", "11"), ("+2", "+2"), ("D6+筋力", "d6+strength")],
)
def test_a_roll_field_takes_a_total_faces_or_a_formula(fight, text, expected):
    context = create_context(fight.session.view)
    assert format_roll_text(context, parse_roll_text(context, "aki", text)) == expected


@pytest.mark.parametrize("text", ["", "2d6 + 3", "3; end", "3 ! x"])
def test_a_roll_field_takes_nothing_else(fight, text):
    with pytest.raises(Refused):
        parse_roll_text(create_context(fight.session.view), "aki", text)


def test_the_plus_of_a_status_field_is_optional(fight):
    context = create_context(fight.session.view)
    assert format_status_text(context, *parse_status_text(context, "poison:2~end:1 -daze")) == "+poison:2~end:Aki -daze"
