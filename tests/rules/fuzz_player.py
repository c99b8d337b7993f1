"""A fuzzer that emits any line of the language at any moment."""

from combatlog.engine.reactions import WINDOWS
from tests.rules.players import EFFECTS, SKILLS, Player, join_names

FIELDS = {
    "frontline": "ambushed=pc encircled=pc encircled=foe narrow=1 distant no-escape -distant -narrow",
    "loghorizon": "surprised=pc surprised=foe -surprised map=3x3",
    "freeform": "distant",
}
OPTIONS = {
    "frontline": "ties=attacker ties=defender row-change=main rescue-hp=5 first-strike-tie=foe",
    "loghorizon": "initiative-actions=once initiative-actions=each",
    "freeform": "strict=off",
}
ROLLS = ["12", "3", "7:crit", "9:fumble", "[6,6]", "[1,1]", "[3,4]+2", "[1,5,2]", "2d6+2", "3LH"]
REACTION_ARGUMENTS = [
    "reduce=4",
    "reduce=1d6",
    "cancel",
    "hit=-4",
    "evade=+5",
    "evade=reroll",
    "hit=15",
    "damage=+3",
    "boost=1",
]
REACTION_ARGUMENTS += ["damage=reroll", "heal=5", "lose=9", "cost=2", "cost=-2", "fate=1"]


class FuzzPlayer(Player):
    turns_rules_off = False

    def generate_lines(self):
        yield from (EFFECTS, self.build_foe_line(), self.build_foe_line())
        builders = (
            [self.build_action_line] * 9
            + [self.build_reaction_line] * 3
            + [self.build_flow_line] * 4
            + [self.build_gm_line, self.build_ruling_line] * 2
        )
        while True:
            if len(self.battle.units) < 3:
                yield self.build_foe_line()
            line = self.pick(builders)()
            if self.roll_chance(0.1):
                line += f"; {self.pick(builders)()}"
            yield self.build_correction_line(line) if self.roll_chance(0.06) else line

    def pick_unit_name(self):
        return self.pick(list(self.battle.units.values())).name

    def pick_position(self):
        return self.pick(self.session.rules.rows or ["c3", "c3", "c4", "a1", "h8"])

    def pick_arguments(self, *arguments):
        return " ".join(word for word in arguments if self.roll_chance(0.25))

    def build_action_line(self):
        rules, targets = self.session.rules, self.sample_units(list(self.battle.units.values()))
        unit = self.pick([self.pick_unit_name(), *[unit.name for unit in rules.order(self.battle)[:1]] * 2])
        timing, status = f"timing={self.pick(rules.timings[:15])}", self.pick_status()
        if self.roll_chance(0.4):
            verbs = [
                "done",
                "wait",
                "again",
                f"rescue {self.pick_unit_name()}",
                f"clear {status} {self.pick_arguments('fate')}",
            ]
            verbs += [f"move {self.pick_position()} {self.pick(['', *rules.movement_modes])}"] * 2
            return f"{unit} {self.pick(verbs)} {self.pick_arguments(timing)}"
        verb = self.pick(["attack"] * 3 + ["use Trick"] * 3 + [f"use {skill.name}" for skill in SKILLS])
        evade = "evade=" + ",".join(self.pick(ROLLS) for _ in targets)
        arguments = [self.pick(rules.kinds), timing, f"hit={self.pick(ROLLS)}", evade, "damage=12", "lose=5", "heal=6"]
        arguments += [f"cost={self.pick([1, 4, -1])}", "fate=1", f"tags={self.pick(['fire', 'prep', 'movement'])}"]
        arguments += [f"+{status}", f"-{self.pick([self.pick_status(), 'incapacitated'])}"]
        return f"{unit} {verb} {join_names(targets)} {self.pick_arguments(*arguments)}"

    def build_reaction_line(self):
        unit, target = self.pick_unit_name(), self.pick_unit_name()
        arguments = self.pick([*REACTION_ARGUMENTS, f"redirect={self.pick_unit_name()}"])
        arguments += " " + self.pick_arguments(f"+{self.pick_status()}", f"timing={self.pick(WINDOWS)}")
        skill = self.pick(["Ward", "Ward", "Thorns", "Purge"])
        lines = [f"{unit} react {skill} {target} {arguments}"] * 4 + [f"{unit} cover {target}"] * 2
        return self.pick([*lines, f"{unit} block {target}", f"{unit} reroll", "reroll it was cocked"])

    def build_flow_line(self):
        if not self.battle.round or self.battle.phase == "ended":
            return self.pick(["start", "start", "prepare", "next", self.build_foe_line()])
        return "next" if self.roll_chance(0.92) else "end"

    def build_ruling_line(self):
        unit, rules = self.pick_unit_name(), self.session.rules
        value = self.pick(["hp=0", "hp=30", "max-hp=9", "acted=false", "acted=true", "tags=gimmick", "lp=0", "lp=2"])
        lines = [f"set {unit} {value}"] * 4 + [f"set {unit} {self.pick(rules.pools + rules.numbers)}=3"]
        lines += [
            f"place {unit} {self.pick_position()}",
            f"status {unit} {self.pick('+--')}incapacitated",
            f"heal {unit} 30",
        ]
        lines += [f"field {self.pick(FIELDS[self.game].split())}", f"option {self.pick(OPTIONS[self.game].split())}"]
        lines += [
            self.build_foe_line(f"at={self.pick_position()} +{self.pick_status()}"),
            f"status {unit} {self.pick('+-')}dead",
        ]
        if self.turns_rules_off:
            lines += [f"option {self.pick(list(rules.book))}={self.pick(['off', 'off', 'on'])}"] * 12
        return self.pick(lines)

    def build_correction_line(self, line):
        number = self.session.view.timeline.actions - self.random.randrange(8)
        return self.pick([f"amend #{number} {line}", f"insert #{number} {line}", f"drop #{number}", "undo 2"])


class HouseRuleFuzzPlayer(FuzzPlayer):
    turns_rules_off = True
