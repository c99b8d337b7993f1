import pytest

from combatlog.i18n import language
from combatlog.model.sheets import Effect, Skill, Status

AKI = '[[pc]]\nname = "Aki"\nhp = 20\n'


def build_skill_toml(keys):
    return f'{AKI}[[pc.skill]]\nname = "Cut"\n{keys}'


def test_a_loaded_unit_equals_a_typed_one(table, write_sheet):
    path = write_sheet(
        '[[foe]]\nname = "Ｏld Troll"\nhp = "9/20"\nARMOUR = 2\npower = "2d6 + 1"\nat = "back"\n'
        'secret = true\ntags = ["big"]\nstatus = "poison:2~3"'
    )
    typed = table("frontline", 'foe "Old Troll" 9/20 armor=2 power=2d6+1 at=back secret tags=big +poison:2~3')
    assert table("frontline", f'load "{path}"').battle.units == typed.battle.units


def test_every_key_of_a_skill_is_read(parse_sheet):
    keys = """
        timing = "minor"\nkind = "magic"\ntags = "fire, 準備"\ncost = 2\nfate = 1\nrange = 4\ntarget = "wide 2"
        check_dice = 1\ncheck-bonus = -1\nversus = "evasion"\nlimit = "2/round"\ndamage = "magic + 2d6 - 1"
        status = ["+decay:5", "-regen"]\nmanual = "Loud."\neffect = [{ when = "miss", target = "self", lose = 3 }]
    """
    effects = (
        Effect("damage", "2D6-1", ("magic",)),
        Effect("status", status=Status("decay", 5)),
        Effect("cure", status=Status("regen")),
        Effect("lose", "3", on="miss", to="self"),
    )
    assert parse_sheet(build_skill_toml(keys))[0].skills == (
        Skill("Cut", "minor", "magic", ("fire", "prep"), 2, 1, 4, "wide", 2, "sheet", 1, -1, 0, "evasion", limit=2,
              per="round", effects=effects, manual="Loud."),
    )  # fmt: skip


@pytest.mark.parametrize("output", ["en", "ja", "ko"])
@pytest.mark.parametrize(
    "text",
    [
        '[["味方"]]\n"名前"="Aki"\n"ＨＰ"="２０"\n"物防"=3\n[["味方"."特技"]]\n"名前"="Cut"\n"対象"="2体"\n'
        '"制限"="シーン1回"\n"ダメージ"="攻撃力＋２Ｄ"',
        '[["아군"]]\n"이름"="Aki"\nhp=20\n"물방"=3\n[["아군"."특기"]]\n"이름"="Cut"\n"대상"="2명"\n'
        '"제한"="장면 1회"\n"피해"="공격력+2D"',
        '[pc.Aki]\nHP=20\npdef=3\n[pc.Aki.skills.Cut]\ntarget="2 targets"\nlimit="1 per scene"\ndamage="2D+attack"',
    ],
)
def test_keys_in_any_language_give_one_sheet_whatever_the_output_language(parse_sheet, text, output):
    english = parse_sheet(f'{AKI}pdef=3\n[[pc.skill]]\nname="Cut"\ntarget=2\nlimit="1/scene"\ndamage="attack+2D"')
    language.set(output)
    assert parse_sheet(text) == english


def test_a_shared_skill_uses_each_owners_power(parse_sheet, write_sheet):
    write_sheet('[[skill]]\nname = "Smash"\ndamage = "power + strength - 2"', "book.toml")
    units = "".join(f'[pc.U{n}]\nhp = 9\npower = "{n}d6"\nskills = ["smash"]\n' for n in (1, 3))
    effects = [sheet.skills[0].effects for sheet in parse_sheet(f'include = "book.toml"\n{units}', "frontline")]
    assert effects == [(Effect("damage", f"{n}D6-2", ("strength",)),) for n in (1, 3)]


def test_a_file_that_includes_itself_loads(parse_sheet):
    (sheet,) = parse_sheet(f'include = "sheet.toml"\n{AKI}skills = "Cut"\n[[skill]]\nname = "Cut"')
    assert sheet.skills == (Skill("Cut"),)


@pytest.mark.parametrize(
    ("text", "output"),
    [
        (f"{AKI}\n[[pc]]\nname = 'Bo'\nhp = 9\narmr = 1",
         "sheet.toml:8: pc > Bo > armr: armr is not known here. Did you mean armor?"),
        (build_skill_toml("dammage = 3"),
         "sheet.toml:6: pc > Aki > skill > Cut > dammage: dammage is not known here. Did you mean damage?"),
        (build_skill_toml('"ダメジ" = 3'), "Did you mean ダメージ?"),
        (build_skill_toml('damage = "strenth + 1"'), "Did you mean strength?"),
        (build_skill_toml("damage = -3"), "too low"),
        (build_skill_toml('damage = "power"'), "Cut adds power"),
        (build_skill_toml("limit = 1"), "1/scene"),
        (build_skill_toml('target = "wide"'), "wide 1"),
        (f'{AKI}skills = ["Cuut"]\n[[skill]]\nname = "Cut"', "Did you mean Cut?"),
        ('[[foo]]\nname = "Rat"', "sheet.toml:1: foo: foo is not known here. Did you mean foe?"),
        (AKI + AKI.lower(), "aki is named twice"),
        (f"{AKI}armor = 1\narmour = 2", "armor is named twice"),
        (f"{AKI}power = 2d6", "go in quotes"),
        (f"{AKI}armor = [1]", "Expected a number or text"),
        ('[[pc]]\nname = "Aki"', "Aki needs HP"),
        ('[[pc]]\nname = "12"\nhp = 1', "a unit's number"),
        (f'[[pc]]\nname = "{"x" * 101}"\nhp = 1', "1 to 100 characters"),
        (f'rules = "loghorizon"\n{AKI}', "for loghorizon, not frontline"),
    ],
)  # fmt: skip
def test_a_mistake_is_named_with_its_location(get_refusal, text, output):
    assert output in get_refusal(text, "frontline")


def test_freeform_takes_any_pool_but_not_a_typo(parse_sheet, get_refusal):
    assert parse_sheet(f"{AKI}sanity = 50\npools = {{ powers = 2 }}", "freeform")[0].values == {
        "hp": 20,
        "sanity": 50,
        "powers": 2,
    }
    assert "Did you mean initiative?" in get_refusal(f"{AKI}initative = 3", "freeform")


def test_a_file_saved_on_windows_reads_the_same(parse_sheet):
    assert parse_sheet("\ufeff" + AKI.replace("\n", "\r\n\r\n")) == parse_sheet(AKI)


def test_a_broken_sheet_adds_no_unit(table, write_sheet):
    path = write_sheet(f'{AKI}[[pc]]\nname = "Bo"\nhp = "many"')
    assert not table("frontline", f'load "{path}" Aki => refused').battle.units


def test_the_log_needs_no_sheet_file_and_enforces_a_manual_skill(table, write_sheet):
    path = write_sheet(build_skill_toml('timing = "setup"\ncost = 2\nlimit = "1/scene"\nmanual = "Douse the lamps."'))
    fight = table("loghorizon", f'load "{path}"\nfoe Rat 5\nstart')
    path.unlink()
    fight.reopen_log()
    assert "Douse the lamps." in fight.render_line("Aki use Cut")
    fight.run_script("expect Aki hate=2\nnext\nAki use Cut => breach=loghorizon.use-limit")
    fight.run_script("expect breaches=loghorizon.timing,loghorizon.use-limit")
