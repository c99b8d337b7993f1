import pytest
from rich.cells import cell_len

from combatlog.application.usage import USAGE
from combatlog.i18n import LANGUAGES, language

GAMES = ("frontline", "loghorizon", "freeform")


def list_phase_verbs(table):
    return {entry["verb"] for entry in table.run_query("help")["now"]}


def test_help_follows_the_phase(table):
    fight = table("frontline")
    assert {"pc", "start"} <= list_phase_verbs(fight)
    assert not {"attack", "next"} & list_phase_verbs(fight)
    fight.run_script("pc Aki 9; foe Orc 9; start first=pc")
    assert {"attack", "next"} <= list_phase_verbs(fight)
    assert "start" not in list_phase_verbs(fight)
    assert "next" not in list_phase_verbs(fight.run_script("end"))
    assert "keep" in list_phase_verbs(fight.run_script("whatif again"))


@pytest.mark.parametrize("code", LANGUAGES)
@pytest.mark.parametrize("played", ["", "pc Aki 9; foe Orc 9; start first=pc", "pc Aki 9\nend\nwhatif again"])
def test_help_fits_80_columns_with_its_summaries_in_one(table, code, played):
    fight = table("frontline", played)
    language.set(code)
    rows = fight.render_line("help").splitlines()
    assert max(map(cell_len, rows)) <= 80
    summaries = [item["summary"] for item in fight.run_query("help")["now"]]
    assert len({cell_len(row.removesuffix(item)) for item in summaries for row in rows if row.endswith(item)}) == 1


def test_help_offers_only_the_verbs_of_the_game(table):
    assert "rescue" in table("frontline").run_query("help")["verbs"]
    assert not {"rescue", "prepare"} & set(table("loghorizon").run_query("help")["verbs"])


def test_a_verb_is_looked_up_in_any_language(fight):
    assert fight.run_query("help 攻撃") == fight.run_query("도움말 공격") == fight.run_query("help attack")
    assert "Did you mean attack?" in fight.send_line("help atack")["error"]


@pytest.mark.parametrize("code", LANGUAGES)
@pytest.mark.parametrize("game", GAMES)
def test_every_verb_has_an_example_that_works(table, game, code, tmp_path):
    (tmp_path / "party.toml").write_text('[[pc]]\nname = "Ren"\nhp = 9\n')
    position, first = ("back", "first=pc") if game == "frontline" else ("c4", "")
    fight = table(game, "pc Aki 20; pc Mei 9; foe Goblin*2 10; foe Lurker 5 secret")
    fight.session.load_directory = str(tmp_path)
    setup_verbs = ("prepare", "start", "load", "foe")
    setup_script = f"start {first}\n" + "note quiet\n" * 5 + f"11@{position}\n11>1 12/8 9 !\ndispute #9 far\n"
    prerequisites = {
        "pc": "rename Aki Bo",
        "redo": "undo",
        "scenario": "end",
        "unbench": "end\nbench Aki",
        "update": "load party.toml",
        **dict.fromkeys(("rest", "bench"), "end"),
        **dict.fromkeys(("switch", "keep", "diff"), "whatif Flee"),
    }
    # These examples parse, but this fight has no breach at #9, no declaration, and no sheet that can roll.
    expected_errors = {"waive": "#9", **dict.fromkeys(("accept", "decline", "simulate", "review"), "Aki")}
    language.set(code)
    verbs = fight.run_query("help")["verbs"]
    for verb in sorted(verbs, key=lambda verb: verb not in setup_verbs):
        assert verb in USAGE
        if verb not in setup_verbs and not fight.battle.round:
            for line in setup_script.splitlines():
                fight.session.execute_line(line)
        with fight.session.transaction(commit=False):
            for line in prerequisites.get(verb, "").splitlines():
                fight.session.execute_line(line)
            response = fight.send_line(fight.run_query(f"help {verb}")["example"])
        assert response["ok"] or expected_errors[verb] in response["error"], (verb, response)
