from itertools import product

import pytest
from rich.cells import cell_len

from benchmarks.campaign import generate_log
from combatlog import Log
from combatlog.i18n import language
from combatlog.model.events import Rolled
from projections.stats.dice_stats import add_roll, set_percentile
from projections.stats.report import Luck

CAVE = """
    pc Aki hp=20 armor=2; pc Mei hp=12
    foe Orc hp=10 armor=1
    start first=pc
"""


def get_units(report, battle=-1):
    return {unit["name"]: unit for unit in report["battles"][battle]["units"]}


def get_figures(unit, names):
    return [unit[name] for name in names.split()]


def get_curve(unit, pool="hp"):
    (found,) = [each for each in unit["curves"] if each["pool"] == pool]
    return [tuple(point) for point in found["points"]]


def test_damage_counts_the_hp_that_was_lost_and_healing_the_hp_that_came_back(table):
    fight = table("frontline", CAVE).run_script("""
        Aki attack Orc hit=12 evade=8 damage=6
        next
        Orc attack Aki hit=12 evade=8 damage=9
        next
        Mei use Mend Aki heal=30
        Aki attack Orc hit=12 evade=8 damage=50
    """)
    found, names = get_units(fight.run_query("stats")), "dealt taken prevented healed regained"
    assert get_figures(found["Aki"], names) == [10, 7, 2, 0, 7]
    assert get_figures(found["Mei"], names) == [0, 0, 0, 7, 0]
    assert get_figures(found["Orc"], names) == [7, 10, 2, 0, 0]
    assert get_curve(found["Aki"]) == [(1, 1, 20), (6, 6, 13), (8, 8, 20)]


def test_armour_prevents_no_more_than_was_aimed_at_it(table):
    assert get_units(table("frontline", CAVE + "damage Aki 1").run_query("stats"))["Aki"]["prevented"] == 1


def test_a_reaction_moves_the_damage_to_whoever_covers(table):
    fight = table("freeform", "pc Aki 20; pc Tor hp=20 armor=3; foe Orc 9\nOrc attack Aki damage=8\nTor cover Aki")
    found = get_units(fight.run_query("stats"))
    assert (found["Aki"]["taken"], found["Tor"]["taken"], found["Tor"]["prevented"]) == (0, 5, 3)


def test_hit_rates_count_each_target_of_a_check(table):
    fight = table("freeform", "pc Aki 20; foe Rat*3 9\nAki use Gust Rat1,Rat2,Rat3 hit=9 evade=5,12,6 damage=1")
    found = get_units(fight.run_script("Aki use Song Rat1 damage=1").run_query("stats"))
    assert get_figures(found["Aki"], "hits attacks") == [2, 3]
    assert [get_figures(found[name], "evaded attacked") for name in ("Rat1", "Rat2")] == [[0, 1], [1, 1]]


def test_luck_sets_known_dice_against_their_mean_and_leaves_out_bare_totals(table):
    fight = table("frontline", CAVE + "Aki attack Orc hit=[6,6]+3 evade=[1,2] damage=4")
    found = get_units(fight.run_query("stats"))
    assert get_figures(found["Aki"]["luck"], "rolls dice pips expected criticals") == [2, 2, 12, 7, 1]
    assert found["Orc"]["luck"]["percentile"] < 0.1 < 0.95 < found["Aki"]["luck"]["percentile"]
    assert found["Mei"]["luck"] is None


@pytest.mark.parametrize("pips", range(2, 13))
def test_the_percentile_of_two_dice_is_within_two_points_of_the_exact_one(table, pips):
    faces = f"[{pips // 2},{pips - pips // 2}]"
    luck = get_units(table("frontline", CAVE + f"Aki attack Orc hit={faces} evade=99 damage=1").run_query("stats"))[
        "Aki"
    ]["luck"]
    totals = [sum(dice) for dice in product(range(1, 7), repeat=2)]
    exact = (sum(total < pips for total in totals) + totals.count(pips) / 2) / 36
    assert luck["percentile"] == pytest.approx(exact, abs=0.02)


def test_the_gm_is_a_roller_too(table):
    luck = get_units(table("freeform", "roll 3d10+1d4").run_query("stats"))["GM"]["luck"]
    assert get_figures(luck, "dice expected") == [4, 19]


def test_a_round_counts_once_for_a_status_however_often_it_comes_and_goes(table):
    fight = table("freeform", "pc Aki 20; start").run_script("""
        status Aki +burn:1
        status Aki -burn
        status Aki +burn:2
        status Aki +burn:2
        next
        status Aki -burn
        next
    """)
    assert get_units(fight.run_query("stats"))["Aki"]["statuses"] == [{"name": "burn", "rounds": 2, "actions": 4}]


def test_a_fall_lists_the_wounds_since_the_unit_was_at_full_hp(table):
    fight = table("freeform", "pc Aki 10; foe Orc 9; effect venom at=round-end lose; start").run_script("""
        Orc attack Aki damage=3
        heal Aki 9
        Orc use Bite Aki damage=6 +venom:9
        next
        next
    """)
    report = fight.run_query("stats")
    (fall,) = report["battles"][0]["falls"]
    assert get_figures(fall, "name action round earlier") == ["Aki", 6, 1, 0]
    assert [list(wound.values()) for wound in fall["wounds"]] == [[4, "Orc", "Bite", 6], [6, "", "venom", 4]]
    assert get_units(report)["Orc"]["felled"] == 0


def test_a_fall_lists_the_last_wounds_and_counts_the_rest(table):
    fight = table("freeform", "pc Aki 8; foe Orc 9\n" + "Orc attack Aki damage=1\n" * 8)
    report = fight.run_query("stats")
    (fall,) = report["battles"][0]["falls"]
    assert ([wound["action"] for wound in fall["wounds"]], fall["earlier"]) == ([5, 6, 7, 8, 9], 3)
    assert (get_units(report)["Orc"]["felled"], get_units(report)["Aki"]["fell"]) == (1, 1)


def test_hate_has_a_curve_in_log_horizon(table):
    fight = table("loghorizon", "pc Aki hp=20; foe Orc hp=9\nset Aki hate=3\nset Aki hate=1")
    assert [value for _, _, value in get_curve(get_units(fight.run_query("stats"))["Aki"], "hate")] == [0, 3, 1]


def test_a_pc_is_one_unit_over_the_campaign_and_foes_with_one_name_are_not(table):
    fight = table("freeform", "pc Aki 20; foe Orc 9; start").run_script("""
        Aki attack Orc damage=4
        end
        foe Orc 30; rename Aki Akira; start
        Akira attack Orc damage=7
        remove Orc; foe Orc 5
    """)
    report = fight.run_query("stats")
    orcs = [[unit["taken"] for unit in battle["units"] if unit["name"] == "Orc"] for battle in report["battles"]]
    assert orcs == [[4], [7, 0]]
    assert [get_figures(unit, "name dealt") for unit in report["campaign"]["units"]] == [["Akira", 11]]
    assert [get_figures(battle, "first last") for battle in report["battles"]] == [[1, 3], [4, 6]]
    assert report["campaign"]["foes"]["taken"] == 11


def test_a_change_with_no_attacker_is_taken_and_dealt_by_nobody(table):
    found = get_units(table("freeform", "pc Aki 20; foe Orc 9\nset Aki hp=12\nset Aki hp=15").run_query("stats"))
    assert get_figures(found["Aki"], "taken regained healed") == [8, 3, 0]
    assert found["Orc"]["dealt"] == 0


def test_undone_steps_and_what_ifs_are_left_out(table):
    fight = table("frontline", CAVE + "damage Aki 5")
    before = fight.run_query("stats")
    assert fight.run_script("damage Aki 9\nundo\nwhatif flee\ndamage Mei 4\nswitch main").run_query("stats") == before


def test_an_inserted_action_has_its_position_on_a_curve(table):
    fight = table("freeform", "pc Aki 20\ndamage Aki 1\ninsert #1 damage Aki 5")
    assert get_curve(get_units(fight.run_query("stats"))["Aki"]) == [(1, 1, 20), (2, 3, 15), (3, 2, 14)]
    assert get_units(fight.run_query("stats #3"))["Aki"]["taken"] == 5


def test_an_empty_log_says_so(table):
    assert table("frontline").render_line("stats") == "Nothing has been played yet.\n"


@pytest.mark.parametrize("code", ["en", "ja", "ko"])
def test_the_text_fits_80_columns_with_long_names(table, code):
    fight = table("frontline", f"pc {'長' * 60} hp=90000; foe {'ゴブリン' * 9}*2 hp=90000; start first=pc")
    for _ in range(40):
        fight.send_line(f"1 use {'炎' * 50} 11,12 hit=[6,5] evade=[1,2],[1,3] damage=2500 +{'毒' * 40}")
    language.set(code)
    text = fight.render_line("stats")
    assert max(map(cell_len, text.splitlines())) <= 80
    assert "リン1" in text and "リン2" in text


def test_a_low_roll_is_lucky_in_a_roll_under_check():
    def compute_percentile(formula):
        add_roll(luck := Luck(), Rolled("", "roll", 5, "imported", formula, (5,), (100,)))
        set_percentile(luck)
        return luck.percentile

    assert compute_percentile("1D100>=60") < 0.1 < 0.9 < compute_percentile("1D100<=60")


CAMPAIGN = """
    session The cave; pc Aki 20; pc Mei 20; foe Orc 9; start
    title Ambush
    Aki attack Orc damage=4 +burn:1
    next
    Mei attack Orc damage=1
    next
    Orc attack Mei damage=3
    next
    Aki attack Orc damage=9
    end
    session The tower
    foe Bat 9; start
    Aki attack Bat damage=2
"""


def test_each_battle_is_headed_by_its_session_and_title(table):
    headings = [line for line in table("freeform", CAMPAIGN).render_line("stats").splitlines() if "━" in line]
    assert [each.partition(" · rounds")[0] for each in headings] == [
        "━━ The cave · Battle 1: Ambush",
        "━━ The tower · Battle 2",
        "━━ Campaign",
    ]


@pytest.mark.parametrize(
    ("words", "dealt"),
    [
        ("battle=1", [{"Aki": 8, "Mei": 1, "Orc": 3}]),
        ("round=2", [{"Aki": 4, "Mei": 0, "Orc": 0}]),
        ("session=last", [{"Aki": 2, "Mei": 0, "Bat": 0}]),
        ("unit=Mei battle=1", [{"Mei": 1}]),
        ("text=nothing", []),
    ],
)
def test_a_filter_counts_only_the_actions_that_it_selects(table, words, dealt):
    fight = table("freeform", CAMPAIGN)
    unfiltered = fight.run_query("stats")
    battles = fight.run_query(f"stats {words}")["battles"]
    assert [{unit["name"]: unit["dealt"] for unit in battle["units"]} for battle in battles] == dealt
    assert fight.render_line(f"stats {words}") and fight.run_query("stats") == unfiltered


def test_a_filtered_curve_starts_at_the_value_that_the_unit_had(table):
    orc = get_units(table("freeform", CAMPAIGN).run_query("stats round=2"))["Orc"]
    assert [value for _, _, value in get_curve(orc)] == [4, 0]


def test_a_pc_that_returns_from_the_bench_has_one_row(table):
    fight = table("freeform", "pc Aki 20; pc Mei 9\ndamage Aki 2\nbench Aki\nunbench Aki\ndamage Aki 3")
    assert [
        get_figures(unit, "name taken") for unit in fight.run_query("stats")["campaign"]["units"] if unit["side"]
    ] == [
        ["Aki", 5],
        ["Mei", 0],
    ]


def test_a_resistance_is_prevented_damage_and_a_vulnerability_hides_no_armour(table):
    fight = table("frontline", "pc Aki hp=90 armor=2; pc Mei hp=90 armor=2; foe Orc 9; start first=foe").run_script("""
        effect tough taken=/2; effect frail taken=*2
        status Aki +tough; status Mei +frail
        Orc use Blast Aki,Mei hit=12 evade=3,3 damage=12
    """)
    units = get_units(fight.run_query("stats"))
    assert [get_figures(units[name], "taken prevented") for name in ("Aki", "Mei")] == [[5, 7], [20, 2]]


@pytest.mark.parametrize("rules", ["frontline", "loghorizon"])
def test_each_units_figures_add_up_to_its_hp_and_players_get_the_same_for_pcs(tmp_path, rules):
    generate_log(path := tmp_path / "campaign", rules, 300, seed=5)
    with Log.open(path) as log:
        report, player_report = log.query("stats"), log.query("stats", players=True)
    units = [unit for battle in report["battles"] for unit in battle["units"] if unit["side"]]
    assert sum(unit["taken"] for unit in units) > 100
    for unit in units:
        points = get_curve(unit)
        assert points[0][2] - unit["taken"] + unit["regained"] == points[-1][2]
    pc_figures = [
        [get_figures(unit, "name taken prevented fell") for unit in each["campaign"]["units"] if unit["side"]]
        for each in (report, player_report)
    ]
    assert pc_figures[0] == pc_figures[1]
