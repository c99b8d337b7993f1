"""Random players. Each generates lines, and reads the current battle before every line."""

from combatlog.model.sheets import Effect, Skill, Status
from tests.rules.fight import build_sheet

BAD = ["staggered", "dazed", "rigor", "confused", "decay:3", "pursuit:4", "afflicted", "overconfident"]
OTHER = ["regen:4", "cancel:2", "cancel(fire):5", "barrier:6", "fatigue:3", "weakness(fire):2", "flying", "swimming"]
HOME_MADE = ["poison:2", "regrow:3", "burn:4"]
EFFECTS = "effect poison at=turn-end lose; effect regrow at=round-end heal; effect burn at=round-end damage"
SKILLS = (
    Skill("Smite", check="sheet", check_dice=1, cost=1, limit=1, per="round", effects=(Effect("damage", "2d6"),)),
    Skill("Drain", check="9", effects=(Effect("damage", "4"), Effect("heal", "3", to="self"), Effect("lose", "2"))),
    Skill("Gamble", check="3d6", effects=(Effect("damage", "9", on="miss", to="self"), Effect("damage", "1d6"))),
    Skill("Haste", effects=(Effect("extra-turn"), Effect("status", status=Status("regen", 2), to="self"))),
    Skill("Thorns", "after-damage", effects=(Effect("damage", "1d6"), Effect("heal", "2"))),
    Skill("Purge", "before-damage", effects=(Effect("cure", status=Status("pursuit")), Effect("reduce", "1d6"))),
)
ABILITIES = {"strength": 2, "agility": 1, "intellect": 2, "spirit": 1, "power": "2d6", "armor": 1, "mp": 3}
STATS = {"accuracy": "2d6+3", "evasion": "2d6", "resistance": "2d6", "attack": 6, "magic": 5, "pdef": 2, "fate": 3}
GRID = {"speed": 2, "range": 2}
SHEETS = {
    "frontline": [build_sheet(name, "pc", *SKILLS, hp=15, **ABILITIES) for name in ("Aki", "Bo", "Mei")],
    "loghorizon": [
        build_sheet(name, "pc", *SKILLS, at="c3", initiative=initiative, **STATS, **GRID)
        for name, initiative in (("Aki", 7), ("Bo", 5), ("Mei", 5))
    ],
    "freeform": [build_sheet(name, "pc", *SKILLS, accuracy="2d6", power="2d6") for name in ("Aki", "Bo", "Mei")],
}


class Player:
    def __init__(self, session, random):
        self.session, self.random, self.pick = session, random, random.choice
        self.game, self.joined = session.rules.name, 0

    @property
    def battle(self):
        return self.session.view.battle

    def get_current_unit(self, unit):
        return self.battle.units[unit.id]

    def roll_chance(self, share):
        return self.random.random() < share

    def sample_units(self, units):
        return self.random.sample(units, self.random.randint(1, min(3, len(units))))

    def get_able_units(self, side=None):
        return [unit for unit in self.battle.units.values() if unit.able and side in (None, unit.side)]

    def pick_status(self):
        names = HOME_MADE + (BAD + OTHER + ["hidden"] if self.game == "loghorizon" else ["bless:1"])
        return self.pick(names) + self.pick(["", "", "~1", "~2"])

    def build_foe_line(self, at=""):
        self.joined += 1
        values = {
            "frontline": ABILITIES | {"lp": self.pick([1, 2])},
            "loghorizon": STATS | GRID | {"initiative": self.pick([3, 5, 9]), "multiplier": 2, "evasion": 7},
            "freeform": {"initiative": self.pick([0, 3]), "power": "1d6"},
        }[self.game]
        return f"foe Imp{self.joined} hp=14 {at} " + " ".join(f"{key}={value}" for key, value in values.items())

    def build_gm_line(self):
        """The GM's lines that no rule forbids."""
        unit = self.pick(list(self.battle.units.values()))
        lines = [f"status {unit.name} +{self.pick_status()}"] * 4 + [f"damage {unit.name} 2d6", f"lose {unit.name} 3"]
        lines += [f"status {unit.name} -{self.pick_status().split('~')[0]}", "roll 2d6"]
        lines += [f"heal {unit.name} 9"] * 2 * (unit.condition != "out")
        return self.pick(lines + [f"remove {unit.name}"] * (unit.side == "foe"))


def join_names(units):
    return ",".join(unit.name for unit in units)
