"""A random player that takes only the actions and reactions that the legal-action generator offers."""

from combatlog.engine.legal_actions import generate_legal_actions, get_advance_command, get_default_actor
from combatlog.parser.requests import RecordAction
from projections.usable_skills import find_open_reactions
from tests.rules.players import EFFECTS, Player

FIELDS = {
    "frontline": ("no-escape", "narrow=3", "distant", "ambushed=pc", "ambushed=foe", "encircled=pc"),
    "loghorizon": ("surprised=pc", "surprised=foe", "map=6x6", "map=8x8"),
}
RESET_LINES = {
    "frontline": "place Aki,Bo front; place Mei back; set Aki,Bo,Mei lp=3 hp=15",
    "loghorizon": "rest; set Aki,Bo,Mei fate=3 at=c3",
    "freeform": "set Aki,Bo,Mei hp=30",
}
FOE_POSITIONS = {"frontline": ("at=front", "at=front", "at=back"), "loghorizon": ("at=c4", "at=d4", "at=c5")}
ROUND_COUNT = 3


class LegalPlayer(Player):
    def generate_lines(self):
        """Yield the GM's lines as text, and the generator's commands as the lines that the formatter writes."""
        yield EFFECTS
        while True:
            yield RESET_LINES[self.game]
            for position in FOE_POSITIONS.get(self.game, ("",) * 3):
                yield self.build_foe_line(position)
            if self.game in FIELDS and self.roll_chance(0.6):
                yield f"field {self.pick(FIELDS[self.game])}"
            while self.battle.round <= ROUND_COUNT and self.get_able_units():
                yield from self.generate_step()
            yield "end"

    def generate_step(self):
        rules, battle = self.session.rules, self.battle
        actor = get_default_actor(rules, battle) if battle.round else None
        commands = list(generate_legal_actions(rules, battle, actor.id)) if actor else []
        if not commands or self.roll_chance(0.15):
            yield self.format_command(get_advance_command(rules, battle))
        elif self.roll_chance(0.2):
            if " -" not in (line := self.build_gm_line()):  # removing a status that the unit lacks is refused
                yield line
        else:
            verb = self.pick(sorted({command.verb for command in commands}) + ["attack", "use"] * 2)
            command = self.pick([command for command in commands if command.verb == verb] or commands)
            yield self.format_command(command) + (f" +{self.pick_status()}" if command.verb == "attack" else "")
            while self.roll_chance(0.6) and (reactions := self.list_reactions()):
                yield self.format_command(self.pick(reactions))

    def list_reactions(self):
        """Thorns damages and then heals its target, so on a foe its legality depends on a die not yet rolled."""
        reactions = find_open_reactions(self.session.view)
        return [each for each in reactions if each.skill != "Thorns" or self.battle.units[each.target].side == "pc"]

    def format_command(self, command):
        return self.session.format_request(RecordAction((command,)))
