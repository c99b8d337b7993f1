import pytest

from combatlog.i18n import LANGUAGES, language


def test_the_recap_has_each_result_the_key_moments_the_luck_and_the_rulings(campaign):
    assert campaign.render_line("recap session=1").splitlines() == [
        "Session 1: The cave",
        "Battle 1: Ambush — The PCs won (2 rounds)",
        "  Largest hit: Aki on Goblin1, 12 before defences (round 1, P5)",
        "  Goblin2 takes down Mei (round 1, P8)",
        "  Aki takes down Goblin2 (round 2, P10)",
        "Best luck: Aki (4 dice, luckier than 98% of such rolls)",
        "Worst luck: Mei (4 dice, luckier than 1% of such rolls)",
        "Rulings",
        "  P8 the objection is rejected: Goblin2 hits Mei (? vs 3 [1,2]): 9, 8 → 0",
    ]


def test_the_recap_covers_only_the_latest_session_by_default(campaign):
    text = campaign.render_line("recap")
    assert text.startswith("Session 2: The tower\nBattle 2 — Still in progress")
    assert "Battle 1" not in text and "Rulings" not in text


def test_the_recap_is_the_same_with_and_without_secrets(table):
    script = "pc Aki 20; foe Orc 5\n{}start first=pc\nAki attack Orc hit=[5,6] evade=3 damage=[3,4]\nend"
    secrets = "note trap\nroll 9d6 secret\nfoe Lurker 9 secret\ndispute #2 who is that\n"
    assert table("frontline", script.format(secrets)).render_line("recap") == (
        table("frontline", script.format("")).render_line("recap")
    )


@pytest.mark.parametrize(
    ("script", "result"),
    [("lose Aki 9", "lost"), ("lose Orc 5\nend\nheal Aki 1", "won"), ("end", "ended"), ("lose Orc 1", "in-progress")],
)
def test_a_battles_result_is_that_of_its_end(table, script, result):
    fight = table("freeform", f"pc Aki 9; foe Orc 5\nstart\n{script}")
    assert [battle["result"] for battle in fight.run_query("recap")["battles"]] == [result]


@pytest.mark.parametrize("code", LANGUAGES)
def test_the_recap_of_a_long_session_fits_one_chat_message(table, code):
    battle = f"foe {'Ogre' * 10} 5; title {'far ' * 20}; start\n11>1 9/1 30\nheal 1 9\n1>11 9/1 9\nend\n"
    fight = table("freeform", f"pc {'Aki' * 13} 9")
    with fight.session.transaction():
        for line in (battle * 30).splitlines():
            fight.session.execute_line(line)
    language.set(code)
    text = fight.render_line("recap")
    assert len(text) <= 2000 and "30" in text


@pytest.mark.parametrize("audience", [(), ("--gm",)])
def test_the_account_starts_with_a_summary_and_has_no_bookkeeping(campaign, cli, audience):
    text = cli("export", campaign.path, *audience).stdout
    summary, _, rest = text.partition("# Session 1: The cave")
    assert "| Battle 1: Ambush | The PCs won (2 rounds) | Mei |" in summary
    assert rest.index("Goblin2 takes down Mei") < rest.index("### Round 1") < rest.index("# Session 2: The tower")
    assert not [
        phrase for phrase in ("Play goes on", "is up", "' turn", "joins as", "nothing changes") if phrase in text
    ]
    assert ("**#5**" if audience else "**P5**") in text
