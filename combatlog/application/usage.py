"""The summary, example and keywords of each verb, for `help` and for completion."""

from collections.abc import Mapping

from msgspec import Struct

from combatlog.engine.ruleset import RuleSet
from combatlog.i18n import N_
from combatlog.model.sheets import SIDES
from combatlog.parser import attacks, reactions, settings
from combatlog.parser.commands import GM_COMMAND_PARSERS
from combatlog.parser.requests import HISTORY_VERBS, QUERIES, RULINGS
from combatlog.parser.skill_fields import OPTION_WORDS

FILE_VERBS = ("load", "update")  # their first argument is a path
FILTER_KEYS = ("unit", "battle", "round", "session", "text")


class Usage(Struct, frozen=True):
    summary: str
    example: str  # `{position}` stands for a position of the game
    shorthand: str = ""


USAGE = {
    "pc": Usage(N_("Add a PC. A name and HP are enough."), "pc Aki 20"),
    "foe": Usage(N_("Add a foe, or several copies of one."), "foe Goblin*2 10"),
    "load": Usage(N_("Add the units of a sheet file."), "load party.toml"),
    "field": Usage(N_("Set a condition of this battle."), "field {condition}"),
    "option": Usage(N_("Change a table setting, or turn a rule off."), "option strict=on"),
    "effect": Usage(N_("Say what a home-made status does."), "effect burn at=turn-end lose"),
    "prepare": Usage(N_("Open the preparation before round 1."), "prepare"),
    "start": Usage(N_("Open round 1."), "start{first}"),
    "next": Usage(N_("End this turn or phase."), "next", "."),
    "end": Usage(N_("End the battle."), "end"),
    "scenario": Usage(N_("Begin a new scenario, which renews limited skills."), "scenario"),
    "damage": Usage(N_("Deal damage that armour reduces."), "damage Goblin1 7", "11-7"),
    "lose": Usage(N_("Take HP directly."), "lose Goblin1 7", "11--7"),
    "heal": Usage(N_("Heal, up to the maximum."), "heal Aki 5", "1+5"),
    "kill": Usage(N_("Take a unit's HP to 0."), "kill Goblin1"),
    "set": Usage(N_("Set a pool or sheet value; += and -= shift it."), "set Aki hp=12"),
    "status": Usage(N_("Add or remove a status: +NAME:VALUE~ROUNDS."), "status Goblin1 +burn:3", "11+burn:3"),
    "place": Usage(N_("Put a unit somewhere, at no cost."), "place Aki {position}"),
    "remove": Usage(N_("Take a unit out of the battle."), "remove Goblin1"),
    "reveal": Usage(N_("Show a secret unit to the players."), "reveal Lurker"),
    "rename": Usage(N_("Give a unit another name."), "rename Aki Akira"),
    "roll": Usage(N_("Roll and record any dice."), "roll 2d6+3"),
    "reroll": Usage(N_("Throw a recorded roll again, with a reason."), "reroll #9 hit=[3,4] Cocked"),
    "note": Usage(N_("Write a note that only the GM sees."), "note Trapdoor"),
    "say": Usage(N_("Write a line that the players see."), "say Charge"),
    "session": Usage(N_("Start a game session."), "session Harbour"),
    "title": Usage(N_("Name this battle."), "title Ambush"),
    "update": Usage(N_("Replace sheets, and keep the current pools."), "update party.toml"),
    "rest": Usage(N_("Restore the PCs between battles."), "rest"),
    "bench": Usage(N_("Have a PC sit battles out."), "bench Aki"),
    "unbench": Usage(N_("Bring a PC back from the bench."), "unbench Aki"),
    "attack": Usage(N_("The basic attack."), "Aki attack Goblin1 hit=12 evade=8 damage=9", "1>11 12/8 9"),
    "use": Usage(N_("Use any skill, on a sheet or not."), "Mei use Spark Goblin1 damage=6"),
    "move": Usage(N_("Move, as the unit's own action."), "Aki move {position}", "1@{position}"),
    "rescue": Usage(N_("Help a downed ally up."), "Aki rescue Mei"),
    "wait": Usage(N_("Act later in this round."), "Aki wait"),
    "clear": Usage(N_("Shake off a status."), "Aki clear burn"),
    "done": Usage(N_("End or pass a unit's turn."), "Aki done"),
    "again": Usage(N_("Give a unit another turn."), "Aki again"),
    "cover": Usage(N_("Take the latest attack on an ally."), "Mei cover Aki"),
    "react": Usage(N_("Answer an attack that is already recorded."), "Mei react Guard Aki reduce=5"),
    "block": Usage(N_("Stop the latest move of an enemy."), "Aki block Goblin1"),
    "undo": Usage(N_("Reverse the last step, or several."), "undo", "<"),
    "redo": Usage(N_("Bring back what was undone."), "redo", ">"),
    "amend": Usage(N_("Change an old action, and keep the later ones."), "amend #9 heal Aki 5", "#9="),
    "drop": Usage(N_("Withdraw an old action."), "drop #9"),
    "insert": Usage(N_("Add a forgotten action after an old one."), "insert #9 heal Aki 5"),
    "reorder": Usage(N_("Move an action to just after another."), "reorder #9 #5"),
    "waive": Usage(N_("Allow a breach. A line ending in ! does it at once."), "waive #9 Spear"),
    "whatif": Usage(N_("Try something on a branch, from here or an action."), "whatif Flee #9"),
    "switch": Usage(N_("Go to a what-if, or back to main."), "switch Flee"),
    "keep": Usage(N_("Make a what-if the real fight."), "keep Flee"),
    "dispute": Usage(N_("Bookmark an argument, and play on."), "dispute #9 Reach"),
    "settle": Usage(N_("Rule on a dispute."), "settle 1 upheld"),
    "accept": Usage(N_("Play what a player has declared, with any changes."), "accept Aki"),
    "decline": Usage(N_("Turn down what a player has declared."), "decline Aki"),
    "revoke": Usage(N_("Replace the link of a seat, or of the spectators."), "revoke Aki"),
    "sheet": Usage(N_("A unit's sheet as it stands, with its modifiers."), "sheet Aki"),
    "recap": Usage(N_("A summary of the session that is safe for players."), "recap"),
    "simulate": Usage(N_("Play the battle out, for the win chance."), "simulate 100"),
    "review": Usage(N_("The win chance after each action."), "review"),
    "state": Usage(N_("The whole battle, now or after an action."), "state #9"),
    "order": Usage(N_("Who is still to act, and why in that order."), "order"),
    "log": Usage(N_("The fight with its sums, or its last few actions."), "log 10"),
    "audit": Usage(N_("Every finding and dispute."), "audit"),
    "stats": Usage(N_("Damage, hit rates and luck."), "stats"),
    "branches": Usage(N_("The tree of what-ifs."), "branches"),
    "history": Usage(N_("Every step, undone ones too."), "history 10"),
    "why": Usage(N_("Trace a unit's pool, or an action."), "why Aki hp", "1?"),
    "diff": Usage(N_("Compare a what-if with main."), "diff Flee"),
    "odds": Usage(N_("The chances of a line."), "odds Aki attack Goblin1 2d6+3/8 2d6"),
    "evidence": Usage(N_("All that the log knows about a dispute."), "evidence 1"),
    "receipt": Usage(N_("A code that can later prove the log unchanged."), "receipt"),
    "rules": Usage(N_("Look up a rule, or list them all."), "rules"),
    "help": Usage(N_("What can be typed now, or how to use one verb."), "help attack", "?"),
}


def get_usage(verb: str) -> Usage:
    """Return a generic entry for a verb that a third-party rule set adds."""
    return USAGE.get(verb) or Usage(N_("An action of this game."), f"Aki {verb}")


def get_gm_verbs(rules: RuleSet) -> list[str]:
    unused = {"field": not rules.fields, "prepare": type(rules).open_preparation is RuleSet.open_preparation}
    return [verb for verb in GM_COMMAND_PARSERS if not unused.get(verb)]


def get_unit_verbs(rules: RuleSet) -> list[str]:
    return [*rules.deeds, *rules.reactions]


def get_leading_verbs(rules: RuleSet) -> list[str]:
    """Return the verbs that start a line."""
    return [*get_gm_verbs(rules), *HISTORY_VERBS, *QUERIES]


def get_keywords(rules: RuleSet, verb: str) -> list[str]:
    """Return the keywords that `verb` takes. A field ends with `=`."""
    sheet = (*rules.sheet_keys, "at", "tags")
    bare_conditions = [name for name, choices in rules.fields.items() if choices is None]
    fields: Mapping[str, tuple[str, ...]] = {
        **dict.fromkeys(("attack", "use"), attacks.FIELDS),
        **dict.fromkeys(("pc", "foe"), sheet),
        "set": (*sheet, "acted"),
        "react": reactions.FIELDS,
        "reroll": reactions.ROLLS,
        "damage": ("tags",),
        "effect": ("at", "stack", *settings.SELECTORS, *rules.numbers, "tags"),
        **dict.fromkeys(FILE_VERBS, ("overrides",)),
        **dict.fromkeys(("log", "stats", "audit", "recap"), FILTER_KEYS),
        "review": ("battle",),
        "amend": ("target", "unit", "skill", *attacks.FIELDS),
        "start": ("first",) if rules.rolls_to_start and not rules.rolled_numbers else (),
        "field": tuple(name for name in rules.fields if name not in bare_conditions),
        "option": (*settings.TABLE_OPTIONS, *rules.options),
    }
    bare: Mapping[str, tuple[str, ...]] = {
        "attack": (*rules.kinds, "miss"),
        "use": (*rules.kinds, "miss", "none"),
        "damage": rules.kinds,
        "evidence": ("gm",),
        "diff": ("simulate",),
        "revoke": ("spectators",),
        **dict.fromkeys(("pc", "foe", "roll"), ("secret",)),
        "move": (*rules.rows, *rules.movement_modes),
        "place": rules.rows,
        "react": ("cancel",),
        "effect": settings.EFFECT_OPERATIONS,
        "field": tuple(bare_conditions),
        "settle": RULINGS,
        "why": rules.pools,
    }
    return [*(f"{key}=" for key in fields.get(verb, ())), *bare.get(verb, ())]


def get_field_choices(rules: RuleSet, verb: str) -> Mapping[str, tuple[str, ...]]:
    """Return the allowed values of each field that takes a keyword."""
    choices = {name: each for name, each in {**rules.fields, **rules.options}.items() if isinstance(each, tuple)}
    return {
        **choices,
        **settings.TABLE_OPTIONS,
        "at": settings.EFFECT_TIMES if verb == "effect" else rules.rows,
        "stack": settings.STACKING_RULES,
        "timing": rules.timings,
        "tags": rules.tags,
        "first": SIDES,
        "with": OPTION_WORDS,
        "acted": ("true", "false"),
    }
