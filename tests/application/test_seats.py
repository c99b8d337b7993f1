"""A seat acts only for its own PC, and learns no secret from a receipt or a refusal."""

import pytest

from combatlog import limits
from combatlog.application.actors import GM, Seat, Spectator, find_actor, get_link_token
from combatlog.application.seats import SeatReceipt, list_pending_declarations
from combatlog.errors import Conflict, Forbidden, MissingRoll, Refused
from combatlog.model.commands import Act, End, React, Roll
from combatlog.model.sheets import Status
from combatlog.parser import requests as r

AKI = Seat("aki")
UNITS = "pc Aki 20 initiative=9 power=4; pc Bo 20 initiative=5; foe Orc 30"
ATTACK = Act("aki", "attack", targets=("orc",))


@pytest.fixture
def fight(table):
    return table("freeform", f"{UNITS}\nstart")


def declare(fight, command=ATTACK, seat=AKI, **fields):
    return fight.session.execute_request(r.Declare(command, **fields), actor=seat)


@pytest.mark.parametrize(
    ("actor", "request_"),
    [
        (AKI, r.Declare(Act("bo", "done"))),
        (AKI, r.RecordAction((ATTACK,))),
        (AKI, r.RecordAction((End(),), text="end")),
        (AKI, r.Undo()),
        (AKI, r.Query("state")),
        (AKI, r.AcceptDeclaration(4)),
        (AKI, r.SettleDispute(1, "upheld")),
        (AKI, r.RevokeLink("bo")),
        (Seat("orc"), r.Declare(Act("orc", "done"))),
        (Spectator(), r.Declare(ATTACK)),
        (Spectator(), r.OpenDispute(1)),
        (GM, r.Declare(ATTACK)),
    ],
)
def test_a_request_outside_the_actors_role_is_forbidden(fight, actor, request_):
    with pytest.raises(Forbidden):
        fight.session.execute_request(request_, actor=actor)
    assert fight.session.view.timeline.version == 3


@pytest.mark.parametrize(
    ("ruling", "receipt", "hp"),
    [
        ("accept Aki", ("accepted", ""), 26),
        ("受理 Aki damage=7", ("edited", ""), 23),
        ("수락 Aki lose Orc 1", ("edited", ""), 29),
        ("decline Aki too far", ("declined", "too far"), 30),
    ],
)
def test_the_gm_accepts_edits_or_declines_a_declaration(fight, ruling, receipt, hp):
    assert declare(fight, request_id="a1") == SeatReceipt("pending", "Aki attack Orc")
    fight.run_script(f"expect Orc hp=30\n{ruling}\nexpect Orc hp={hp}\n{ruling} => refused")
    fight.reopen_log()
    assert declare(fight, request_id="a1") == SeatReceipt(receipt[0], "Aki attack Orc", receipt[1])


def test_a_replaced_or_withdrawn_declaration_cannot_be_accepted(fight):
    session = fight.session
    declare(fight)
    (first,) = list_pending_declarations(session.view)
    declare(fight, Act("aki", "done"))
    with pytest.raises(Conflict):
        session.execute_request(r.AcceptDeclaration(first.declaration))
    assert session.execute_request(r.WithdrawDeclaration(), actor=AKI).status == "withdrawn"
    assert not list_pending_declarations(session.view)


def test_accepting_asks_for_a_missing_roll(fight):
    session = fight.session
    declare(fight, Act("bo", "attack", targets=("orc",)), Seat("bo"))
    request = r.AcceptDeclaration(list_pending_declarations(session.view)[0].declaration)
    with pytest.raises(MissingRoll) as missing:
        session.execute_request(request)
    session.execute_request(session.supply_roll(request, missing.value, "5"))
    fight.run_script("expect Orc hp=25")


def test_a_declaration_that_is_sent_again_after_a_restart_is_played_once(fight):
    fight.run_script("option declarations=auto")
    assert declare(fight, request_id="a1").status == "accepted"
    fight.reopen_log()
    assert declare(fight, request_id="a1").status == "accepted"
    fight.run_script("expect Orc hp=26")


@pytest.mark.parametrize(
    "command",
    [
        Act("aki", "attack", targets=("orc",), rolls={"damage": Roll(99)}),
        Act("aki", "attack", targets=("orc",), gains=(Status("dead"),)),
        Act("aki", "use", "Smite", ("orc",)),
        Act("bo", "done"),  # out of turn
    ],
)
def test_a_declaration_with_numbers_or_rulings_of_its_own_waits_for_the_gm(fight, command):
    fight.run_script("option declarations=auto\nremember before")
    assert declare(fight, command, Seat(command.unit)).status == "pending"
    fight.run_script("expect same=before")


def test_a_breach_waits_for_the_gm(table):
    fight = table("frontline", "pc Aki 20; foe Orc 9; option declarations=auto; start first=pc")
    assert declare(fight, Act("aki", "move", to="back")).status == "accepted"
    fight.run_script("next")
    assert declare(fight, Act("aki", "move", to="front")).status == "pending"


def test_a_seat_acts_on_main_while_the_gm_is_on_a_what_if(fight):
    fight.run_script("option declarations=auto\nwhatif trial")
    declare(fight)
    fight.run_script("expect Orc hp=30\nswitch main\nexpect Orc hp=26")


def test_a_seats_steps_do_not_make_the_gms_request_stale(fight):
    declare(fight)
    fight.session.execute_request(r.OpenDispute(1, "why"), actor=AKI)
    fight.session.execute_request(fight.session.parse_line("next"), expected_version=3)
    fight.run_script("expect active=Bo")


def test_a_seat_gets_the_same_responses_with_and_without_secrets(table):
    requests = [
        r.Declare(Act("aki", "attack", targets=("lurker",))),
        r.Declare(Act("aki", "attack", targets=("orc",), evade={"orc": Roll(formula="{rage}")})),
        r.Declare(Act("aki", "use", "Lurker")),
        r.Declare(ATTACK),
        r.Declare(React("cover", 2, "aki", target="bo")),
        r.Declare(React("cover", 4, "aki", target="bo")),
        r.OpenDispute(2, "too soon"),
        r.OpenDispute(4, "what was that"),
    ]

    def collect_responses(secrets):
        session = table("freeform", f"{UNITS}\n{secrets}\nstart").session
        for request in requests:
            try:
                yield session.execute_request(request, actor=AKI)
            except Refused as error:
                yield str(error)

    assert list(collect_responses("foe Lurker 9 secret\nnote ambush\nset Orc rage=3")) == list(collect_responses(""))


def test_an_objection_is_recorded_once_under_the_gms_number(fight):
    fight.run_script("note hidden\nlose Aki 3")
    for _ in range(2):
        fight.session.execute_request(r.OpenDispute(3, "it was 2;\nnot 3 // 4"), actor=AKI)
    (dispute,) = fight.session.view.timeline.disputes
    assert (dispute.action, dispute.text, dispute.seat) == (4, "it was 2; not 3 // 4", "aki")


def test_a_seats_objections_are_limited_in_number_and_length(fight):
    with pytest.raises(Refused, match="characters"):
        fight.session.execute_request(r.OpenDispute(1, "x" * (limits.MAX_SEAT_TEXT_LENGTH + 1)), actor=AKI)
    for index in range(limits.MAX_OPEN_OBJECTIONS):
        fight.session.execute_request(r.OpenDispute(1, str(index)), actor=AKI)
    with pytest.raises(Refused, match="open objections"):
        fight.session.execute_request(r.OpenDispute(1, "more"), actor=AKI)


@pytest.mark.parametrize(("line", "actor"), [("revoke Aki", AKI), ("revoke spectators", Spectator())])
def test_a_link_outlasts_a_restart_until_it_is_revoked(fight, line, actor):
    tokens = {each: get_link_token(fight.session.view, each) for each in (AKI, Seat("bo"), Spectator())}
    assert "revoked" in fight.render_line(line)
    fight.reopen_log()
    view = fight.session.view
    assert [find_actor(view, token) for token in tokens.values()] == [None if a == actor else a for a in tokens]
    assert find_actor(view, get_link_token(view, actor)) == actor
    assert find_actor(view, "ü\ud800") is None
