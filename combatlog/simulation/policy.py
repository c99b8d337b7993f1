"""The greedy policy: revive, heal the badly hurt, and otherwise make the best attack, moving into range for it."""

from collections.abc import Collection, Iterable, Sequence

from msgspec.structs import replace

from combatlog.engine.effects.skills import WINDOWS
from combatlog.engine.legal_reactions import generate_skill_reactions
from combatlog.engine.ruleset import RuleSet
from combatlog.model.actions import Action
from combatlog.model.commands import Act, React, Start
from combatlog.model.sheets import Skill
from combatlog.model.state import Battle, Unit
from combatlog.simulation.drafts import PlayoutDraft
from combatlog.simulation.playout import Playout
from combatlog.simulation.profiling import measure_advantage
from combatlog.simulation.tactics import RatedAction, Tactics
from combatlog.simulation.targeting import RoutePlanner, generate_aimed_commands, rank_opponents

MAX_ROUNDS = 50  # for one playout
MAX_STEPS_PER_UNIT = 20  # of `next` in one round, which unlimited extra turns would prolong forever
HEAL_THRESHOLD = 0.5  # the share of its maximum HP below which a unit is healed
ROW_CHANGE_GAIN = 1.2  # a unit leaves its row only for an attack that is this many times as good
NO_TACTICS = Tactics()


class GreedyPolicy:
    def __init__(self, rules: RuleSet, tactics: dict[str, Tactics]) -> None:
        self._rules, self._tactics, self._routes = rules, tactics, RoutePlanner(rules)
        self._reactors = {unit_id: each.reactions for unit_id, each in tactics.items() if each.reactions}
        self._has_supports = any(each.supports for each in tactics.values())

    def play_to_end(self, playout: Playout, spent_ids: Collection[str] = ()) -> None:
        """Play until one side has lost, or up to the limits. `spent_ids` have acted in the turn that is open."""
        if not playout.battle.round and not playout.is_decided:
            playout.execute_commands(Start())
        last_round = playout.battle.round + MAX_ROUNDS
        step_count, max_step_count = 0, MAX_STEPS_PER_UNIT * len(playout.battle.units)
        while not playout.is_decided and playout.battle.round < last_round and step_count < max_step_count:
            round_number = playout.battle.round
            self._play_step(playout, spent_ids)
            step_count = step_count + 1 if playout.battle.round == round_number else 0
            spent_ids = ()

    def _play_step(self, playout: Playout, spent_ids: Collection[str]) -> None:
        """Play the turns before the next `next`, and then that `next`."""
        if self._has_supports and not playout.battle.turn:
            self._use_supports_between_turns(playout)
        is_sequence = not playout.battle.turn and not playout.battle.side
        for unit_id in playout.evaluate_query(self._list_actor_ids):
            if unit_id not in spent_ids and not playout.is_decided:
                self._play_turn(playout, unit_id)
            if is_sequence and playout.battle.turn != unit_id:
                break  # it did not act, so the following units would be out of turn
        if not playout.is_decided:
            playout.execute_next()

    def _use_supports_between_turns(self, playout: Playout) -> None:
        for unit in self._rules.order(playout.battle):
            if timings := self._rules.get_open_timings(playout.battle, unit):
                self._use_supports(playout, unit.id, timings)

    def _list_actor_ids(self, battle: Battle) -> list[str]:
        """Return the units to play before the next `next`."""
        rules = self._rules
        if battle.side:
            return [unit.id for unit in rules.order(battle) if unit.side == battle.side]
        if not (actor := rules.get_unit_ended_by_next(battle)):
            return []
        # Where no turn is open, each unit's action opens its own and ends the previous one.
        units = rules.get_turn_group(battle, actor) if battle.turn or self._has_supports else rules.order(battle)
        return [unit.id for unit in units]

    def _play_turn(self, playout: Playout, unit_id: str) -> None:
        unit, tactics = playout.battle.units[unit_id], self._tactics.get(unit_id, NO_TACTICS)
        if unit_id not in playout.fighter_ids[unit.side]:
            return
        if playout.down_ids[unit.side] and tactics.revivals and self._revive_ally(playout, unit, tactics):
            return
        if tactics.heals and self._heal_ally(playout, unit, tactics):
            return
        opponents = rank_opponents(playout, unit)
        if unit.position and not self._rules.rows:
            self._approach_target(playout, unit, tactics, opponents)
        if tactics.supports:
            slots = self._rules.get_slots(playout.battle)
            self._use_supports(playout, unit_id, slots and (*slots, "action"))
            opponents = rank_opponents(playout, unit)
        if opponents and (unit := playout.battle.units[unit_id]).condition == "able":
            self._make_attack(playout, unit, tactics, opponents)

    def _revive_ally(self, playout: Playout, unit: Unit, tactics: Tactics) -> bool:
        down_ids = playout.down_ids[unit.side]
        revivals = [replace(revival, targets=(ally_id,)) for ally_id in down_ids for revival in tactics.revivals]
        return self._execute_first(playout, revivals)

    def _heal_ally(self, playout: Playout, unit: Unit, tactics: Tactics) -> bool:
        """Heal the ally with the least HP that needs it. Return True if that took the main action."""
        allies = playout.battle.get_team(unit.side)
        hurt = [ally for ally in allies if ally.able and ally.hp < ally.maxima.get("hp", 0) * HEAL_THRESHOLD]
        hurt.sort(key=lambda ally: ally.hp)
        for heal in tactics.heals if hurt else ():
            if self._execute_first(playout, generate_aimed_commands(self._rules, playout.battle, unit, heal, hurt)):
                return heal.skill.timing in ("", self._rules.main_timing)
        return False

    def _use_supports(self, playout: Playout, unit_id: str, timings: Collection[str]) -> None:
        """Use each support whose timing is in `timings`, or each one if that is empty."""
        for support in self._tactics.get(unit_id, NO_TACTICS).supports:
            battle = playout.battle
            unit = battle.units[unit_id]
            is_due = not timings or support.skill.timing in timings
            if playout.is_decided or not (is_due and unit.able and self._is_worth_trying(battle, unit, support.skill)):
                continue
            if any(effect.name == support.skill.name for effect in unit.active_effects):
                continue
            targets = rank_opponents(playout, unit) if support.is_hostile else [unit]
            for command in generate_aimed_commands(self._rules, battle, unit, support, targets):
                if draft := playout.try_commands(command):
                    if _has_lasting_effect(playout, draft, targets):
                        playout.commit_draft(draft)
                    break

    def _make_attack(self, playout: Playout, unit: Unit, tactics: Tactics, opponents: list[Unit]) -> None:
        rules = self._rules
        blocked: list[RatedAction] = []
        for attack in self._rank_attacks(playout.battle, unit, tactics, len(opponents)):
            if blocked and unit.position != rules.rows[0]:
                better = [each for each in blocked if each.value > attack.value * ROW_CHANGE_GAIN]
                if self._attack_from_front(playout, unit, tactics, better, opponents):
                    return
                blocked = [each for each in blocked if each not in better]
            if self._try_attack(playout, unit, attack, opponents):
                return
            if rules.rows:
                blocked.append(attack)
        if blocked and unit.position != rules.rows[0]:
            self._attack_from_front(playout, unit, tactics, blocked, opponents)

    def _try_attack(
        self, playout: Playout, unit: Unit, attack: RatedAction, opponents: list[Unit], *preceding: Act
    ) -> bool:
        """Commit `attack` on the best of `opponents` for which it is legal. Return False if there is none."""
        for index, command in enumerate(generate_aimed_commands(self._rules, playout.battle, unit, attack, opponents)):
            # One check with no target shows whether the actor, rather than the first target, was the obstacle.
            if index == 1 and not playout.try_commands(*preceding, replace(attack.command, no_target=True)):
                break
            if draft := playout.try_commands(*preceding, command):
                self._commit_attack(playout, draft)
                return True
        return False

    def _attack_from_front(
        self, playout: Playout, unit: Unit, tactics: Tactics, attacks: list[RatedAction], opponents: list[Unit]
    ) -> bool:
        moves = [replace(move, to=self._rules.rows[0]) for move in tactics.moves]
        return any(self._try_attack(playout, unit, attack, opponents, move) for move in moves for attack in attacks)

    def _approach_target(self, playout: Playout, unit: Unit, tactics: Tactics, opponents: list[Unit]) -> None:
        """On a map, move until the best attack reaches an opponent, or as near as the unit can get."""
        rules, battle = self._rules, playout.battle
        if not (tactics.moves and opponents and (attacks := self._rank_attacks(battle, unit, tactics, len(opponents)))):
            return
        reach = rules.get_reach(battle, unit, attacks[0].skill)
        if reach is None or (rules.measure_distance(unit, opponents[0]) or 0) <= reach:
            return
        plans = []
        for target_index, target in enumerate(opponents):
            for move_index, move in enumerate(tactics.moves):
                to = self._routes.find_destination(battle, unit, move.kind, target, reach)
                gap = max(rules.measure_distance(replace(unit, position=to), target) or 0, reach)
                plans.append((gap, target_index, move_index, to))
        _, _, move_index, to = min(plans)
        if to != unit.position:
            self._execute_first(playout, [replace(tactics.moves[move_index], to=to)])

    def _rank_attacks(self, battle: Battle, unit: Unit, tactics: Tactics, opponent_count: int) -> Sequence[RatedAction]:
        if not unit.skills:
            return tactics.attacks
        attacks = [attack for attack in tactics.attacks if self._is_worth_trying(battle, unit, attack.skill)]
        if opponent_count > 1:
            attacks.sort(key=lambda attack: -attack.value * min(attack.max_targets, opponent_count))
        return attacks

    def _is_worth_trying(self, battle: Battle, unit: Unit, skill: Skill) -> bool:
        """Return False for a skill that is used up or unaffordable. This only saves time: the rules still decide."""
        if skill.limit is not None and battle.get_count(skill.per, unit.id, skill.name) >= skill.limit:
            return False
        return skill.fate <= unit.pools.get(self._rules.fate_pool, skill.fate)

    def _commit_attack(self, playout: Playout, draft: PlayoutDraft) -> None:
        playout.attack_count += 1
        playout.commit_draft(self._add_reactions(playout, draft) if self._reactors else draft)

    def _add_reactions(self, playout: Playout, draft: PlayoutDraft) -> PlayoutDraft:
        """Return the attack in `draft`, with each reaction that improves its result for the side that reacts."""
        before, commands = playout.battle, draft.record.commands
        reactions: dict[int, React] = {}
        for unit_id, skills in self._reactors.items():
            unit = before.units[unit_id]
            for skill in skills if unit.able else ():
                if not self._is_worth_trying(before, unit, skill):
                    continue
                action = Action(0, "", commands, tuple(draft.events))
                for reaction in generate_skill_reactions(self._rules, before, action, unit, skill):
                    if not self._is_in_reach(before, unit, skill, reaction.target):
                        continue
                    proposed = {**reactions, len(reactions) + 1: reaction}
                    # The dice are keyed, so the attack is decided again with the same faces.
                    if (revised := playout.try_commands(*commands, reactions=proposed)) and (
                        skill.timing == WINDOWS[0]  # it is declared before any die is known
                        or measure_advantage(before, revised.events, unit.side)
                        > measure_advantage(before, draft.events, unit.side)
                    ):
                        draft, reactions = revised, proposed
                        break
        return draft

    def _is_in_reach(self, battle: Battle, unit: Unit, skill: Skill, target_id: str) -> bool:
        reach = self._rules.get_reach(battle, unit, skill) if unit.position else None
        return reach is None or (self._rules.measure_distance(unit, battle.units[target_id]) or 0) <= reach

    def _execute_first(self, playout: Playout, commands: Iterable[Act]) -> bool:
        for command in commands:
            if draft := playout.try_commands(command):
                playout.commit_draft(draft)
                return True
        return False


def _has_lasting_effect(playout: Playout, draft: PlayoutDraft, targets: list[Unit]) -> bool:
    """Return False if the draft only renews what the targets already have."""
    return any(
        (before.hp, before.statuses, before.active_effects) != (after.hp, after.statuses, after.active_effects)
        for before, after in ((playout.battle.units[each.id], draft.units[each.id]) for each in targets)
    )
