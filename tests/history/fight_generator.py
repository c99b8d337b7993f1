"""Seeded random fights, and the properties that corrections must have in them.

`python -m tests.history.fight_generator COUNT [FIRST_SEED]` checks COUNT fights a game, and prints the failures.
"""

import sys
import tempfile
from collections import Counter
from contextlib import contextmanager
from pathlib import Path
from random import Random
from unittest.mock import patch

from msgspec.structs import replace

from combatlog.application.session import Session
from combatlog.errors import Refused
from combatlog.history.branch_view import validate_actions
from combatlog.model.commands import Act
from combatlog.model.events import Declared, Joined

SHEETS = {
    "frontline": "armor=1 strength=2 agility=1 intellect=1 power=2d6 mp=3",
    "loghorizon": "pdef=1 attack=3 accuracy=2d6+3 evasion=2d6 multiplier=1",
    "freeform": "armor=1 accuracy=1d20+4 evasion=1d12 power=1d8",
}
EFFECTS = (
    "effect burn at=round-end lose; effect bleed at=turn-end lose; effect mend at=round-end heal; "
    "effect wound at=turn-start lose; effect rage damage=+1d6; effect ward taken=/2"
)
STATUSES = {"frontline": (), "loghorizon": ("decay", "regen", "barrier", "pursuit"), "freeform": ("barrier",)}
PARTIES = {"frontline": "frontline-party.toml", "loghorizon": "loghorizon-party.toml", "freeform": "d20-party.toml"}
SAMPLES = Path(__file__).parents[2] / "samples"
DURATIONS = ("", "~1", "~2", "~use", "~start:{}", "~end:{}")
LINE_COUNT = 36


class RandomFight:
    """Plays a fight in which units fall often, mostly in turn order."""

    def __init__(self, session, seed):
        self.session, self.random, self.game = session, Random(seed), session.rules.name
        self.counts = Counter()
        self.execute_line(EFFECTS)
        if self.game == "freeform":
            switches = [f"{name}={self.random.choice(('on', 'off'))}" for name in ("downed-turns", "shared-turns")]
            self.execute_line(f"option {' '.join(switches)}")
        if has_skills := seed % 2:
            self.execute_line(f'load "{SAMPLES / PARTIES[self.game]}"')
        for name in ("pc Ann", "pc Ben", "pc Cy", "foe Imp*2", "foe Ogre")[3 * has_skills :]:
            self.execute_line(self.build_join(name))
        self.execute_line("start")
        self.first_number = session.view.last_number
        for _ in range(LINE_COUNT):
            self.try_line(self.build_line(session.view.battle))
        joins = (each for action in session.view.get_actions() for each in action.events if type(each) is Joined)
        self.names = {each.joiner.id: each.joiner.name for each in joins}
        self.execute_line("note the last action takes the round's next dice, so it is not corrected")

    def execute_line(self, line):
        outcome = self.session.execute_line(line)
        for action in self.session.view.get_actions() if line.startswith(("amend", "drop", "insert")) else ():
            if type(action.commands[0]) is Act and not (action.void or 0 in action.void_parts):
                assert any(type(event) is Declared for event in action.events), f"{line} skipped {action.text}"
        return outcome

    def try_line(self, line):
        try:
            return self.execute_line(line)
        except Refused:
            return None

    def build_join(self, name):
        initiative = "" if self.game == "frontline" else f"initiative={self.random.randint(1, 6)}"
        if self.game == "freeform" and self.random.random() < 0.3:
            initiative = "initiative=1d6"
        return f"{name} {self.random.randint(6, 16)} {SHEETS[self.game]} {initiative}"

    def build_line(self, battle):
        random, rules = self.random, self.session.rules
        units, order = list(battle.units.values()), rules.order(battle)
        actor = order[0] if order and random.random() < 0.93 else random.choice(units)
        draw = random.random()
        if battle.phase == "ended":
            return f"{self.build_join('foe Wolf*2')}; start"
        if draw < 0.25 or battle.phase == "cleanup" or (battle.deeds.get(battle.turn) and draw < 0.6):
            return "next"
        if actor.skills and random.random() < 0.4:
            return f'{actor.name} use "{random.choice(actor.skills).name}" {random.choice(units).name}'
        if (reactor := random.choice(units)).skills and random.random() < 0.3:
            return f'{reactor.name} react "{random.choice(reactor.skills).name}" {random.choice(units).name}'
        draw = random.random()
        if draw < 0.45:
            return self.build_attack(battle, actor) + random.choice(("", "", "", "; next"))
        if draw < 0.53:
            return f"{actor.name} {random.choice(('wait', 'done'))}"
        if draw < 0.65:
            reactor, target = random.choices(units, k=2)
            return f"{reactor.name} react Guard {target.name} reduce={random.choice(('3', '1d6'))}"
        if draw < 0.69:
            return self.build_join(random.choice(("foe Rat*1", "foe Imp*2")))
        if draw < 0.72:
            return random.choice((f"remove {random.choice(units).name}",) * 3 + ("end",)) if units[2:] else "next"
        return self.build_gm_line(battle)

    def build_attack(self, battle, actor):
        random, units = self.random, list(battle.units.values())
        target = random.choice([unit for unit in units if unit.side != actor.side and unit.able] or units)
        rolls = f"hit={random.randint(6, 14)} evade=7 damage={random.randint(1, 16)}" if random.random() < 0.6 else ""
        return f"{actor.name} attack {target.name} {rolls}"

    def build_gm_line(self, battle):
        random, units = self.random, list(battle.units.values())
        name, amount = random.choice(units).name, random.randint(1, 12)
        fallen = random.choice([unit for unit in units if not unit.able] or units).name
        status = random.choice(("burn", "bleed", "mend", "wound", "rage", "ward", *STATUSES[self.game]))
        return random.choice((
            f"lose {name} {amount}",
            f"damage {name} 2d6",
            f"heal {fallen} {amount}" + f"; status {fallen} -incapacitated" * (self.game == "loghorizon"),
            f"status {name} +{status}:{random.randint(1, 5)}{random.choice(DURATIONS).format(fallen)}",
            f"set {name} {'armor' if self.game == 'frontline' else 'initiative'}={random.randint(0, 7)}",
            "note the torch gutters",
        ))  # fmt: skip

    def build_replacement(self, action):
        """Return another line for the position of `action`."""
        battle = self.session.view.before_action(action.number).battle
        if action.text.startswith(("pc ", "foe ")):
            return self.build_join(" ".join(action.text.split()[:2]))
        if action.reaction:
            reactor, target = (self.names[unit] for unit in (action.reaction.unit, action.reaction.target))
            return f"{reactor} react Guard {target} reduce={self.random.randint(1, 9)}"
        if (actor := battle.units.get(action.text.split()[0].lower())) and self.random.random() < 0.8:
            return self.build_attack(battle, actor)
        return self.build_gm_line(battle) if self.random.random() < 0.7 else self.build_line(battle)

    def pick_actions(self, count, first_number=3):
        actions = [each for each in self.session.view.get_actions()[:-1] if each.number >= first_number]
        return self.random.sample([each for each in actions if not each.text.startswith(("start", "load"))], count)

    def get_snapshot(self):
        """Return everything that corrections must preserve. Inserted actions have new numbers, so none is included."""
        view = self.session.view
        actions = view.get_actions()
        findings = [(each.rule, each.verdict, each.text) for each in validate_actions(view.rules, actions)]
        return replace(view.battle, rolls={}), [(each.void, len(each.events)) for each in actions], findings

    @contextmanager
    def roll_back(self):
        with self.session.transaction(commit=False):
            yield

    def check_reversed_amends(self):
        before, actions = self.get_snapshot(), self.pick_actions(self.random.randint(1, 4))
        lines = [f"amend #{each.number} {self.build_replacement(each)}" for each in actions]
        amended = [each for each, line in zip(actions, lines, strict=True) if self.try_line(line)]
        reverses = [f"amend #{each.number} {each.text}" for each in amended]
        self.random.shuffle(reverses)
        pending = reverses
        for _ in reverses:  # a line may be refused until another amend is reversed
            pending = [line for line in pending if not self.try_line(line)]
        return self.compare_snapshot("amends", before, [*lines, *reverses]) if amended and not pending else None

    def check_drop_and_insert(self):
        for action in self.pick_actions(self.random.randint(0, 2)):
            self.try_line(f"amend #{action.number} {self.build_replacement(action)}")
        before, (action,) = self.get_snapshot(), self.pick_actions(1)
        previous = self.session.view.before_action(action.number).last_number
        lines = [f"drop #{action.number}", f"insert #{previous} {action.text}"]
        if action.reaction or not all(map(self.try_line, lines)):
            return None
        return self.compare_snapshot("drop and insert", before, lines)

    def check_order_independence(self):
        lines = []
        for action in self.pick_actions(self.random.randint(2, 4), self.first_number):
            replacement = self.build_replacement(action)
            verb = "amend" if action.reaction else self.random.choice(("amend", "amend", "drop", "insert"))
            adds_units = "foe " in replacement and (verb == "insert" or not action.unit_numbers)
            if adds_units or (" react " in replacement and not action.reaction):
                continue  # a reaction binds to what stands when it is typed, and a new unit takes a free name
            lines.append(f"{verb} #{action.number} {replacement if verb != 'drop' else ''}")
        with self.roll_back():
            if not all(map(self.try_line, lines)):
                return None
            expected = self.get_snapshot()
        return (
            self.compare_snapshot("order", expected, lines)
            if lines[1:] and all(map(self.try_line, lines[::-1]))
            else None
        )

    def check_redeciding(self):
        """Decide every action again after a change that nothing depends on."""
        before = self.session.view.get_actions()
        self.execute_line("insert #1 effect unused at=round-end heal")
        self.counts["redeciding"] += 1
        return None if self.session.view.get_actions()[2:] == before[1:] else "redeciding"

    def compare_snapshot(self, name, expected, lines):
        self.counts[name] += 1
        return None if self.get_snapshot() == expected else f"{name}: {lines}"

    def find_failures(self):
        failures = []
        checks = self.check_reversed_amends, self.check_drop_and_insert, self.check_order_independence
        for check in (*checks, self.check_redeciding):
            with self.roll_back():
                failures.append(check())
        return [failure for failure in failures if failure]


def check_fights(game, seeds, directory):
    """Return the failures in one fight for each of `seeds`, and how many times each property was compared."""
    failures, counts = [], Counter()
    with patch("os.urandom", bytes), Session.create(directory / f"{game}.combatlog", game) as session:
        for seed in seeds:
            with session.transaction(commit=False):
                fight = RandomFight(session, seed)
                failures += [f"{game} {seed} {failure}" for failure in fight.find_failures()]
                counts += fight.counts
    return failures, counts


if __name__ == "__main__":
    fight_count, first_seed = int(sys.argv[1]), int(sys.argv[2]) if sys.argv[2:] else 0
    for game in SHEETS:
        with tempfile.TemporaryDirectory() as directory:
            failures, counts = check_fights(game, range(first_seed, first_seed + fight_count), Path(directory))
        print(*failures, f"{game}: {len(failures)} failures in {dict(counts)}", sep="\n", flush=True)
