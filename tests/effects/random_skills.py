"""Generates random skills that use every part of the effect model."""

from combatlog.engine.effects.skills import WINDOWS
from combatlog.model.modifiers import Modifier, Option, Predicate, Selection
from combatlog.model.sheets import Ability, Effect, Skill, Status, Trigger, TriggerEvent

ROLES = ("self", "target", "attacker", "source")
OPTIONS = (Option("minor", minor=True), Option("fate", fate=1), Option("hate", cost=1, reuse=True))
NAMES = ("fire", "bad", "combat", "down", "acted", "hate-top", "pc", "dazed", "spark")


class SkillGenerator:
    def __init__(self, rules, random):
        self.rules, self.random, self.pick = rules, random, random.choice
        self.statuses = [name for name in rules.statuses if name in rules.status_abilities] or ["poison", "bless"]

    def generate_several(self, generate, maximum):
        return tuple(generate() for _ in range(self.random.randint(0, maximum)))

    def generate_number(self):
        key = self.pick(self.rules.numbers[:6])
        references = [
            key,
            f"target.{key}",
            "source.hp",
            "value",
            "check",
            "lost",
            "targets",
            "count.spark",
            "enemies.1",
        ]
        return self.pick(["2", "-1", "7", f"{{{self.pick(references)}}}", f"{{{self.pick(references)}}}/2+1"])

    def generate_amount(self):
        return self.generate_number() + self.pick(["", "", "+1d6", "+1d4"])

    def generate_predicate(self, depth=0):
        if depth < 2 and self.random.random() < 0.25:
            parts = (self.generate_predicate(depth + 1), self.generate_predicate(depth + 1))
            return Predicate(self.pick(["all", "any", "not", "after", "count"]), parts=parts)
        test, names = self.pick(
            [
                ("has", (self.pick(NAMES),)),
                ("is", (self.pick(["ally", "enemy", "self", "attacker"]),)),
                ("action", (self.pick(["fire", "attack", "long-range", "movement", *self.rules.kinds]),)),
                ("result", (self.pick(["hit", "miss", "damaged", "critical", "targeted"]),)),
                ("option", (self.pick(OPTIONS).name,)),
                ("compare", (self.generate_number(), self.pick(["<", ">="]), self.generate_number())),
            ]
        )
        return Predicate(test, names, self.pick(ROLES))

    def generate_condition(self):
        return self.generate_predicate() if self.random.random() < 0.4 else None

    def generate_modifier(self):
        numeric = ["hit", "evade", "their-hit", "their-evade", "damage", "heal", "lose", "taken", "healed", "defence"]
        numeric += [
            "their-defence",
            "cost",
            "reach",
            "move",
            "status-given",
            *self.rules.numbers[:9],
            *self.rules.selectors,
        ]
        exemptions = (self.pick([*self.statuses, "hate-damage", "hate-under", "check-penalty", "use-limit"]),)
        when = self.generate_condition()
        return self.pick(
            [
                *[Modifier(self.pick(numeric), self.generate_amount(), when=when, group=self.pick(["", "g"]))] * 6,
                Modifier(self.pick(numeric), self.pick("023"), self.pick(["multiply", "divide", "replace"]), when),
                Modifier(self.pick(["hit", "evade", "damage"]), "", self.pick(["advantage", "disadvantage"]), when),
                Modifier("kind", self.pick(self.rules.kinds), "replace", when),
                Modifier(self.pick(["ignore", "their-ignore", "immune"]), when=when, names=exemptions),
                Modifier(self.pick(["tag", "action-tag", "set-off"]), when=when, names=(self.pick(["fire", "all"]),)),
            ]
        )

    def generate_duration(self, name="", value=None):
        duration = self.pick(
            [
                {},
                {"rounds": self.pick([1, 2])},
                {"until": self.pick(["turn", "use", "scene"])},
                {"until": self.pick(["start", "end"]), "anchor": self.pick(["", "self", "target"])},
                {"holds": Predicate("has", ("able",), "source")},
            ]
        )
        return Status(name, value, category="" if name else self.pick(["", "bad", "combat"]), **duration)

    def generate_operation(self, depth=0):
        does = self.pick(
            ["damage", "lose", "heal", "status", "apply"] * 3
            + ["cure", "pool", "tag", "untag", "move"] * 2
            + ["defeat", "revive", "acted", "unacted", "restore", "remind", "extra-turn"]
        )
        fields = {
            "status": {"status": self.generate_duration(self.pick(self.statuses), self.pick([None, 3]))},
            "cure": {"names": (self.pick(["bad", "combat", *self.statuses]),), "count": self.pick([None, 1])},
            "pool": {"names": (self.pick(self.rules.pools),), "amount": self.pick(["-2", "1"])},
            "move": {"amount": "2", "names": self.pick([(), ("forced",), ("to-self",), ("swap",)])},
            "remind": {"text": "Ask the GM."},
            **{name: {"names": ("spark",)} for name in ("tag", "untag")},
            **{name: {"amount": self.generate_amount()} for name in ("damage", "lose", "heal", "revive")},
        }.get(does, {})
        if does == "apply":
            ability = self.generate_ability(depth + 1) if depth < 2 else Ability()
            fields = {"status": self.generate_duration(), "ability": ability, "amount": self.pick(["", "3"])}
        to = self.pick(["target"] * 4 + ["self", "self", "attacker", "selection"])
        selection = (
            Selection(within=self.pick([None, 1]), where=self.generate_condition()) if to == "selection" else None
        )
        on = self.pick(["hit", "hit", "success", "miss", "always"])
        return Effect(does, on=on, to=to, when=self.generate_condition(), selection=selection, **fields)

    def generate_ability(self, depth=0):
        def generate_trigger():
            event = self.pick(TriggerEvent.__args__)
            watches = self.pick(["self", "self", "self", "any"])
            return Trigger(event, (self.generate_operation(depth),), self.generate_condition(), watches)

        aura = Selection(within=1) if self.random.random() < 0.1 else None
        return Ability(
            self.generate_several(self.generate_modifier, 2), self.generate_several(generate_trigger, 1), aura
        )

    def generate_skills(self):
        """Return the skills Passive1, Passive2, Skill1 to Skill3, Reaction1 and Reaction2."""
        skills = [Skill(f"Passive{index}", passive=self.generate_ability()) for index in (1, 2)]
        for name in ("Skill1", "Skill2", "Skill3", "Reaction1", "Reaction2"):
            effects = (self.generate_operation(), *self.generate_several(self.generate_operation, 2))
            fields = {"check": self.pick(["", "sheet"]), "options": OPTIONS}
            if name.startswith("Reaction"):
                effects += (Effect(self.pick(["reduce", "redirect", "negate", "reroll"]), "3"),)
                fields = {"timing": self.pick(WINDOWS)}
            modifiers = self.generate_several(self.generate_modifier, 2)
            skills.append(Skill(name, cost=self.pick([0, 1]), effects=effects, modifiers=modifiers, **fields))
        return tuple(skills)
