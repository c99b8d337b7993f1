"""Generate a realistic campaign: `python -m benchmarks.campaign LOG RULES ACTIONS`.

Four PCs fight battle after battle. Some dice are rolled from sheets and some typed, and there are statuses with
modifiers, reactions, undos, corrections, what-ifs and disputes. The same arguments give the same play.
"""

import sys
from collections.abc import Iterator
from functools import partial
from itertools import count, islice
from pathlib import Path
from random import Random

from combatlog.application.session import Session
from combatlog.history.steps import FORMAT, Opened
from combatlog.model.events import Damaged
from combatlog.model.state import Battle, Unit
from combatlog.storage.event_store import EventStore

Lines = Iterator[str]
PARTY = ("Aki", "Bo", "Mei", "Tor")
BESTIARY = ("Goblin", "Wolf", "Bandit", "Ghoul", "Wasp")
LEADERS = ("Ogre", "Shaman", "Drake")
MAX_ROUNDS = 8
BATTLES_PER_SESSION = 3
BATCH_SIZE = 16  # lines per transaction: faster to generate, with about as many checkpoints as in real play


class ScriptGenerator:
    """Base of the generators. Each line depends on the current state, so it must be executed before the next."""

    skill = ailment = defence = pc_sheet = foe_sheet = ""
    upgrade_line = ""  # a line that changes the sums of most later attacks

    def __init__(self, session: Session, seed: int = 0) -> None:
        self.session, self.random = session, Random(seed)

    @property
    def battle(self) -> Battle:
        return self.session.view.battle

    @property
    def last_action_number(self) -> int:
        return self.session.view.timeline.actions

    def generate_campaign(self) -> Lines:
        yield from ("effect inspired hit=+1 damage=+1d4", f"effect warded {self.defence}=+1", "effect marked taken=*2")
        yield from (f"pc {name} hp={self.random.randint(40, 60)} {self.pc_sheet}" for name in PARTY)
        yield from self.generate_battles()

    def generate_battles(self) -> Lines:
        if self.battle.round:
            yield "end"
        for number in count(1):
            if number % BATTLES_PER_SESSION == 0:
                yield f"session Week {number // BATTLES_PER_SESSION}"
            yield f"foe {self.random.choice(BESTIARY)}*{self.random.randint(2, 4)} hp=18 {self.foe_sheet}"
            yield f"foe {self.random.choice(LEADERS)} hp=45 {self.foe_sheet}{' secret' * (number % 7 == 0)}"
            yield from self.generate_rest()
            yield "start"
            yield f"status {','.join(self.random.sample(PARTY, 2))} +inspired~2 +warded:2~3"
            while self.get_able_units("pc") and self.get_able_units("foe") and self.battle.round <= MAX_ROUNDS:
                yield from self.generate_turn()
            yield "end"
            yield f"note the party searches room {number}"

    def generate_rest(self) -> Lines:
        yield "; ".join(f"set {unit.name} hp={unit.maxima['hp']}" for unit in self.battle.get_team("pc"))

    def generate_turn(self) -> Lines:
        raise NotImplementedError

    def get_able_units(self, side: str) -> list[Unit]:
        return [unit for unit in self.battle.units.values() if unit.side == side and unit.able]

    def is_turn_open(self) -> bool:
        return self.battle.phase in ("team-turn", "initiative") and bool(
            self.get_able_units("pc") and self.get_able_units("foe")
        )

    def get_enemies(self, unit: Unit) -> list[Unit]:
        return self.get_able_units("foe" if unit.side == "pc" else "pc")

    def generate_action(self, unit: Unit) -> Lines:
        wounded_allies = [each for each in self.get_able_units(unit.side) if each.hp * 2 < each.maxima["hp"]]
        if unit.side == "pc" and wounded_allies and self.random.random() < 0.4:
            yield f"{unit.name} use Mend {wounded_allies[0].name} cost=1 heal=2d6+6"
            return
        target = self.random.choice(self.get_enemies(unit))
        yield self.build_attack(unit, target)
        yield from self.generate_follow_up(unit, target)

    def build_attack(self, unit: Unit, target: Unit) -> str:
        roll_die, action = partial(self.random.randint, 1, 6), f"attack {target.name}"
        if unit.side == "pc" and self.random.random() < 0.25:
            action = f"use {self.skill} {target.name} magic cost=1 +{self.ailment}:2"
        elif self.random.random() < 0.1:
            action += " +marked~use"
        rolls = self.random.choice(
            (
                "damage=2d6+5",  # the checks come from the sheets
                "hit=[{},{}] evade=[{},{}] damage=[{},{}]+5".format(*(roll_die() for _ in range(6))),
                f"hit={roll_die() + 8} evade={roll_die() + 6} damage={roll_die() + roll_die() + 5}",
            )
        )
        return f"{unit.name} {action} {rolls}"

    def generate_follow_up(self, unit: Unit, target: Unit) -> Lines:
        number, sample = self.last_action_number, self.random.random()
        was_damaged = any(type(event) is Damaged for event in self.session.view.get_latest_actions(1)[1][0].events)
        if sample < 0.03:
            yield "undo"
            yield self.build_attack(unit, target)
        elif sample < 0.04:
            yield f"amend #{number} {self.build_attack(unit, target)}"
        elif sample < 0.045:
            yield f"insert #{self.session.view.get_latest_actions(2)[1][0].number} status {unit.name} +warded:1~1"
        elif sample < 0.048:
            yield f"whatif idea{number}"
            yield f"amend #{number} {self.build_attack(unit, target)}"
            yield f"heal {unit.name} 3"
            yield "switch main"
        elif sample < 0.05:
            yield f"dispute #{number} was that in reach?"
            yield f"settle {len(self.session.view.timeline.disputes)} rejected it was"
        elif sample < 0.2 and was_damaged and target.side == "pc":
            allies = [each.name for each in self.get_able_units("pc") if each.id != target.id]
            yield from [f"{ally} react Guard {target.name} reduce=3 cost=1" for ally in allies[-1:]]


class FrontlineGenerator(ScriptGenerator):
    skill, ailment, defence = "Ember", "burn", "armor"
    upgrade_line = f"set {','.join(PARTY)} agility=4 armor=3"
    pc_sheet = "mp=4 lp=999 armor=2 strength=4 agility=3 intellect=4 spirit=3"
    foe_sheet = "armor=1 strength=3 agility=2 intellect=2 spirit=2"

    def generate_campaign(self) -> Lines:
        yield "effect burn at=turn-end lose"
        yield from super().generate_campaign()

    def generate_turn(self) -> Lines:
        unacted_units = [
            unit
            for unit in self.get_able_units(self.battle.side or "")
            if not unit.acted and unit.id != self.battle.turn
        ]
        yield from self.generate_action(unacted_units[0]) if unacted_units else ["next"]


class LogHorizonGenerator(ScriptGenerator):
    skill, ailment, defence = "Frost", "decay", "pdef"
    upgrade_line = f"set {','.join(PARTY)} accuracy=2d6+5 pdef=4"
    pc_sheet = "initiative=6 pdef=3 mdef=2 fate=3 accuracy=2d6+4 evasion=2d6+2 resistance=2d6+2"
    foe_sheet = "initiative=4 pdef=1 mdef=1 multiplier=1 accuracy=2d6+3 evasion=2d6+1 resistance=2d6+1"

    def generate_rest(self) -> Lines:
        yield from super().generate_rest()
        yield from [f"status {unit.name} -incapacitated" for unit in self.battle.get_team("pc") if not unit.able]

    def generate_turn(self) -> Lines:
        active = self.session.rules.get_active_unit(self.battle)
        if active and self.battle.phase == "initiative":
            if self.random.random() < 0.15:
                yield f"{active.name} use Focus timing=minor"
            yield from self.generate_action(active)
        yield "next"


GENERATORS = {"frontline": FrontlineGenerator, "loghorizon": LogHorizonGenerator}


def generate_log(path: Path, rules: str, action_count: int, seed: int = 0) -> list[str]:
    """Write a log of about `action_count` actions that ends on main in the middle of a battle. Return its lines."""
    with EventStore.create_atomically(str(path)) as event_store:
        event_store.stage_step(Opened(FORMAT, rules, f"{seed:032x}"))
    played_lines = []
    with Session(event_store) as session:
        generator = GENERATORS[rules](session, seed)
        lines = generator.generate_campaign()
        while True:
            with session.transaction():
                for line in islice(lines, BATCH_SIZE):
                    session.execute_line(line)
                    played_lines.append(line)
                    if generator.last_action_number >= action_count and line == "next" and generator.is_turn_open():
                        return played_lines


def prepare_attack(log: Path) -> str:
    """Open the same battle in a log of any length, and return a legal attack line whose dice are all rolled."""
    with Session.open(log) as session, session.transaction():
        generator = GENERATORS[session.rules.name](session)
        for line in generator.generate_battles():
            session.execute_line("start first=pc" if line == "start" and session.rules.rolls_to_start else line)
            if generator.is_turn_open():
                break
        unit = session.rules.order(generator.battle)[0]
        return f"{unit.name} attack {generator.get_enemies(unit)[0].name} damage=2d6+5"


if __name__ == "__main__":
    log = Path(sys.argv[1])
    script = generate_log(log, sys.argv[2], int(sys.argv[3]))
    log.with_suffix(".fight").write_text("\n".join(script) + "\n", encoding="utf-8")
