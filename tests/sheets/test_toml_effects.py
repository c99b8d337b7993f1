import pytest
from msgspec import structs

from combatlog.engine.registry import load_ruleset
from combatlog.errors import Refused
from combatlog.exchange.sheets import parse_sheet_file, read_contents
from combatlog.exchange.sheets.toml_effects import INTERNAL_FIELDS, get_field_types
from combatlog.exchange.sheets.toml_skills import SKILL_KEYS
from combatlog.model.modifiers import Modifier, Option, Predicate, Selection
from combatlog.model.sheets import Ability, Effect, Skill, Status, Trigger
from tests.sheets.factories import build_character, build_enemy, build_enemy_skill, build_pc_skill

SKILL = "[pc.Aki]\nhp = 20\n[pc.Aki.skill.Cut]\n"
IS_DAZED = Predicate("has", ("dazed",), "target")


@pytest.fixture
def parse_skill(parse_sheet):
    return lambda keys, rules="loghorizon": parse_sheet(SKILL + keys, rules)[0].skills[0]


def test_every_field_of_a_skill_has_a_key():
    fields = {field.name.replace("_", "-") for field in structs.fields(Skill)}
    assert fields - set(SKILL_KEYS) == {"area", "size", "per", "boost"}  # `target` and `limit` give the first three
    assert {field.name for field in structs.fields(Effect)} - set(get_field_types(Effect)) <= set(INTERNAL_FIELDS)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ('{ pdef = "+2", hit = "1d6" }', (Modifier("pdef", "2"), Modifier("hit", "1D6"))),
        ('{ "物防" = "－２" }', (Modifier("pdef", "-2"),)),
        ('{ taken = "/2", tags = "火炎" }', (Modifier("taken", "2", "divide", Predicate("action", ("fire",))),)),
        ('{ damage = "magic * 2 - target.max-hp / 9" }', (Modifier("damage", "{magic}*2-{target.max-hp}/9"),)),
        ('{ damage = "{target.status.衰弱}" }', (Modifier("damage", "{target.status.decay}"),)),
        ('{ kind = "magic", hit = "advantage" }',
         (Modifier("kind", "magic", "replace"), Modifier("hit", operation="advantage"))),
        ('{ immune = "放心, rigor" }', (Modifier("immune", names=("dazed", "rigor")),)),
        ('{ forbid = true, when = { action = "dash" } }', (Modifier("forbid", when=Predicate("action", ("dash",))),)),
        ('[{ selector = "cost", amount = 0, operation = "replace", group = "a" }]',
         (Modifier("cost", "0", "replace", group="a"),)),
    ],
)  # fmt: skip
def test_a_modifier_has_a_short_form_and_a_full_form(parse_skill, text, expected):
    assert parse_skill(f"modifiers = {text}").modifiers == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ('"target.hp <= 10"', Predicate("compare", ("{target.hp}", "<=", "10"))),
        ('{ has = "dazed", subject = "target" }', IS_DAZED),
        ('{ not = { has = "dazed", subject = "target" } }', Predicate("not", parts=(IS_DAZED,))),
        ('["round == 1", { has = "dazed", subject = "target" }]',
         Predicate("all", parts=(Predicate("compare", ("{round}", "=", "1")), IS_DAZED))),
        ('{ count = { is = "ally", subject = "candidate" }, minimum = 2 }',
         Predicate("count", parts=(Predicate("is", ("ally",), "candidate"),), minimum=2)),
    ],
)  # fmt: skip
def test_a_condition_is_a_comparison_a_table_or_a_list(parse_skill, text, expected):
    assert parse_skill(f"requires = {text}").requires == expected


def test_effects_options_and_triggers_decode_into_the_model(parse_skill):
    skill = parse_skill("""
        options = { name = "fate", fate = 1, reuse = true }
        passive.triggers = { event = "damaged", operations = { does = "pool", names = "hate", amount = -1 } }
        [[pc.Aki.skill.Cut.effect]]
        modifiers = { pdef = -3 }
        duration = "end:target"
        [[pc.Aki.skill.Cut.effect]]
        status = { name = "rigor", category = "bad", locked = true }
        selection = { within = 1, count = 2 }
    """)
    assert skill.options == (Option("fate", fate=1, reuse=True),)
    assert skill.passive.triggers == (Trigger("damaged", (Effect("pool", "-1", names=("hate",)),)),)
    assert skill.effects == (
        Effect("apply", status=Status("", until="end", anchor="target"), ability=Ability((Modifier("pdef", "-3"),))),
        Effect(
            "status",
            status=Status("rigor", category="bad", locked=True),
            to="selection",
            selection=Selection(within=1, count=2),
        ),
    )


@pytest.mark.parametrize(
    ("keys", "expected"),
    [
        ('modifiers = { damge = "+1" }', "sheet.toml:4: pc > Aki > skill > Cut > modifiers > #1: damge is not one of"),
        ('modifiers = { damage = "+magik" }', "Did you mean magic?"),
        ('requires = "tired"', "tired is not a condition"),
        ('requires = { hass = "dazed" }', "Did you mean has?"),
        ('effects = { does = "pool", amount = 1 }', "needs names"),
        ("effects = { amount = 1 }", "does is missing"),
        ("effects = { heal = 1, duration = 2 }", "duration"),
        ('passive.triggers = { event = "damage", operations = { heal = 1 } }', "Did you mean damaged?"),
        ('passive.triggers = { event = "damaged" }', "operations is missing"),
        ('modifiers = { damage = 1, when = { option = "fate" } }', "Cut has no option fate"),
    ],
)
def test_an_invalid_effect_is_named_with_its_location(get_refusal, keys, expected):
    assert expected in get_refusal(SKILL + keys)


def test_a_table_file_sets_options_statuses_and_default_pools(table, write_sheet):
    path = write_sheet("""
        options = { strict = false }
        pools = { luck = 3 }
        [status.warded]
        stack = "replace"
        modifiers = { taken = "/2", tags = "fire" }
        [pc.Aki]
        hp = 20
        [pc.Bo]
        hp = 20
        luck = 1
    """)
    table("freeform", f"""
        load "{path}"
        status Aki +warded
        damage Aki,Bo 10 tags=fire
        expect Aki hp=15 luck=3
        expect Bo hp=10 luck=1
    """)  # fmt: skip


def test_an_override_replaces_the_effects_and_keeps_the_other_fields(write_sheet):
    cut = build_pc_skill("［硬直］を与える。踊る。", name="一閃Ⅱ", cost="ヘイト2")
    party = write_sheet(build_character(cut))
    house = write_sheet('[skill."一閃II"]\ndamage = "attack + 4"\n[skill.Other]\nheal = 1', "house.toml")
    (skill,) = read_contents(str(party), overrides=str(house)).sheets[0].skills
    assert (skill.cost, skill.check, skill.manual) == (2, "sheet", "")
    assert skill.effects == (Effect("damage", "4", ("attack",)),)


def test_an_override_removes_the_statuses_that_the_skill_gave(write_sheet):
    scales = build_enemy_skill("常に［軽減：7］を持つ。", name="鱗", timing="常時", role=None, target=None)
    house = write_sheet('[skill."鱗"]\npassive.modifiers = { pdef = 1 }', "house.toml")
    assert not read_contents(str(write_sheet(build_enemy(scales))), overrides=str(house)).sheets[0].statuses


@pytest.mark.parametrize(("name", "expected"), [("Longswrd", "Did you mean Longsword?"), ("Other", "None of these")])
def test_an_override_that_matches_nothing_is_refused(write_sheet, name, expected):
    party = write_sheet(build_character(build_pc_skill("", name="Longsword")))
    with pytest.raises(Refused, match=expected.rstrip("?")):
        read_contents(str(party), overrides=str(write_sheet(f"[skill.{name}]\nheal = 1", "house.toml")))


def test_an_uploaded_file_reads_no_other_file(write_sheet):
    content = f'include = "{write_sheet("[skill.Cut]")}"\n[pc.Aki]\nhp = 1'.encode()
    with pytest.raises(Refused, match="cannot include"):
        parse_sheet_file(content, "party.toml", load_ruleset("freeform"))


def test_xml_is_refused_with_the_formats_that_are_read(get_refusal):
    assert "CCFOLIA clipboard" in get_refusal('<?xml version="1.0"?><character/>', name="sheet.xml")


def test_utf16_with_a_bom_reads_like_utf8():
    rules, text = load_ruleset("freeform"), '[pc."ハル"]\r\nhp = 9'
    expected = parse_sheet_file(text.encode(), "a.toml", rules).sheets
    assert parse_sheet_file(text.encode("utf-16"), "a.toml", rules).sheets == expected
