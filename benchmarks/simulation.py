"""`simulate` against a fight with dice and HP only, and `review` against `simulate`."""

import json
import subprocess
from collections.abc import Iterator
from random import Random

from benchmarks.timing import Result, build_ratio, find_best_times, time_call
from benchmarks.workspace import COMBATLOG, Workspace
from combatlog.application.session import Session
from combatlog.engine.legal_actions import get_default_actor

PLAYOUT_COUNT = 3000
PEER_SHARE_OF_FLOOR = 1 / 28  # the fastest Python encounter simulator, which has neither effects nor a log
REVIEW_ACTION_COUNT = 60
# The same fight in each game, and in the floor: 2d6+8 against 2d6+6, and 2d6+6 damage less 2, on 40 HP.
SHEETS = {
    "frontline": "hp=40 lp=1 armor=2 strength=5 agility=3 intellect=3 spirit=0 power=2d6+6",
    "loghorizon": "hp=40 pdef=2 accuracy=2d6+8 evasion=2d6+6 attack=9",
}


def run_floor_playouts() -> int:
    """Play four against four with no rules, state objects or events. Return the number of attacks."""
    random, attack_count = Random(0), 0
    roll = random.randint
    for _ in range(PLAYOUT_COUNT):
        acting, opposing = [40] * 4, [40] * 4
        while acting and opposing:
            for _ in acting:
                attack_count += 1
                if roll(1, 6) + roll(1, 6) + 8 > roll(1, 6) + roll(1, 6) + 6:
                    opposing[-1] -= roll(1, 6) + roll(1, 6) + 4
                    if opposing[-1] <= 0:
                        opposing.pop()
                        if not opposing:
                            break
            acting, opposing = opposing, acting
    return attack_count


def create_encounter(workspace: Workspace, game: str) -> Session:
    session = Session.create(workspace.create_path(), game)
    for line in (f"pc Hero*4 {SHEETS[game]}", f"foe Orc*4 {SHEETS[game]}", "start"):
        session.execute_line(line)
    return session


def measure_simulation(workspace: Workspace, game: str) -> Iterator[Result]:
    with create_encounter(workspace, game) as session:
        arguments = ("simulate", session.event_store.file.path, f"--playouts={PLAYOUT_COUNT}", "--json")
    attack_count = json.loads(subprocess.check_output([*COMBATLOG, *map(str, arguments)]))["attacks"]
    timers = {
        "simulate": lambda: workspace.run_command(*arguments).seconds,
        "floor": lambda: time_call(run_floor_playouts),
    }
    times = find_best_times(5, timers)
    rate, floor_rate = attack_count / times["simulate"], run_floor_playouts() / times["floor"]
    detail = f"{rate / 1000:,.1f}k attacks a second; the floor makes {floor_rate / 1000:,.0f}k"
    measure = "`simulate` as a whole process, against 1/28 of the floor"
    for target in (1, 2):  # the speed of the best peer is required, and twice that is the aim
        yield Result(measure, rate / floor_rate / PEER_SHARE_OF_FLOOR, target, detail, at_least=True)


def measure_review(workspace: Workspace, game: str) -> Iterator[Result]:
    """Each attack is on a random opponent, so that all 60 actions come before the battle is decided."""
    random = Random(0)
    with create_encounter(workspace, game) as session:
        log, start_number = session.event_store.file.path, session.view.last_number
        while session.view.last_number < start_number + REVIEW_ACTION_COUNT:
            battle = session.view.battle
            actor = None if battle.turn and not battle.side else get_default_actor(session.rules, battle)
            if battle.side:
                actor = next(
                    (u for u in session.rules.order(battle) if u.side == battle.side and u.id != battle.turn), None
                )
            targets = [unit for unit in battle.units.values() if actor and unit.side != actor.side and unit.able]
            session.execute_line(f"{actor.name} attack {random.choice(targets).name}" if targets else "next")
    timers = {
        "review": lambda: workspace.run_command("review", log).seconds,
        "simulate": lambda: workspace.run_command("simulate", log, "--playouts=1000", f"--at={start_number}").seconds,
    }
    yield build_ratio("`review` of 60 actions against `simulate 1000`", *find_best_times(2, timers).values(), 30)
