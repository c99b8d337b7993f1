"""Compile moves."""

from msgspec.structs import replace

from combatlog.exchange.sheets.loghorizon.compiler.draft import IGNORE_BLOCKING, SELF, SkillDraft
from combatlog.exchange.sheets.loghorizon.compiler.names import MOVES
from combatlog.exchange.sheets.loghorizon.compiler.predicates import negate_all
from combatlog.exchange.sheets.loghorizon.compiler.revisions import find_by_amount
from combatlog.exchange.sheets.loghorizon.compiler.statuses import add_lasting_modifier
from combatlog.exchange.sheets.loghorizon.compiler.units import get_default_object, read_unit, take_recipient
from combatlog.exchange.sheets.loghorizon.syntax.tree import Clause, UnsupportedTextError
from combatlog.model.modifiers import Modifier
from combatlog.model.sheets import Effect

MOVE_NAMES = tuple(name + suffix for name in MOVES for suffix in ("", "(強制)"))


def compile_move(draft: SkillDraft, clause: Clause) -> bool:
    """Compile a clause whose verb is a move. Return False if it has none."""
    if not clause.find_phrase("name", *MOVE_NAMES):
        return False
    if clause.verb.lemma in ("become", "change"):
        _compile_mode_change(draft, clause)
        return True
    if old := next((phrase for phrase in clause.phrases if phrase.particle == "instead"), None):
        replaced = find_by_amount(draft, draft.evaluate_amount(old.take_atom("squares")))
        if not replaced or not draft.scope.when:
            raise UnsupportedTextError("the replaced move is unknown")
        draft.restrict_entries(replaced, negate_all(*draft.scope.when))
    name = clause.take_atom("name", *MOVE_NAMES)
    is_forced = name.endswith("(強制)")
    flags = ["forced"] if is_forced else []
    flags += [
        adverb.removeprefix("move:")
        for adverb in clause.adverbs[:]
        if adverb.startswith("move:") and clause.take_adverb(adverb)
    ]
    if place := clause.find_phrase("place", "same", "own", particles=("に", "まで")):
        place.take_atom("place")
        anchor = read_unit(draft, place).role if place.has_atom("unit") else "self"
        if anchor not in ("self", "target") and not (anchor == "attacker" and draft.skill.area == "targets"):
            raise UnsupportedTextError("the destination is unknown")
        flags.append("to-self" if anchor == "self" else "to-target")
    if clause.find_phrase("name", "飛行", particles=("で",)):
        clause.take_atom("name", "飛行")
    parts = (part for phrase in clause.phrases if not phrase.has_atom("unit") for part in phrase.iter_phrases())
    squares = next(filter(None, (part.take_atom("squares") for part in parts)), "")
    if not squares and not place:
        raise UnsupportedTextError("the distance is omitted")
    if is_forced:
        mover = clause.find_phrase("unit", "self", particles=("は",))
        recipient = take_recipient(draft, clause, ("を", "に", "target"))
        recipient = (
            SELF if mover and mover.take_atom("unit") and not recipient else recipient or get_default_object(draft)
        )
    else:
        recipient = (
            take_recipient(draft, clause, ("を",)) or take_recipient(draft, clause, ("は",)) or draft.topic or SELF
        )
    scope = draft.scope
    if scope.event == "turn-end" and not draft.is_passive and not scope.is_recurring:
        # After a Major nothing else happens in the main process, so the move needs no delay.
        scope = replace(scope, event=None)
        flags += [] if draft.skill.timing in ("major", "main-process") else ["later"]
    is_early = bool(clause.take_adverb("early"))
    if clause.take_adverb("keep-hidden"):
        draft.add_entry(Modifier("ignore", names=("hidden-move",)), SELF)
    effect = Effect(
        "move",
        draft.evaluate_amount(squares) if squares else "",
        kind=MOVES[name.removesuffix("(強制)")],
        names=tuple(flags),
        optional=clause.verb.mood in ("may", "can"),
        early=is_early,
    )
    draft.add_entry(effect, recipient, event=scope.event, on="always" if is_early else scope.on, duration=None)
    return True


def compile_swap(draft: SkillDraft, clause: Clause) -> None:
    """Compile 対象と位置を入れ替える."""
    clause.take_atom("name", "瞬間転移")
    clause.take_nested_atom("unit", "self")
    if (
        not (clause.take_atom("word", "position") and clause.take_nested_atom("unit", "target"))
        or draft.skill.size != 1
    ):
        raise UnsupportedTextError("only the user and one target can swap squares")
    draft.add_entry(Effect("move", kind="teleport", names=("swap",)), SELF)


def constrain_move(draft: SkillDraft, flag: str) -> None:
    """Add `flag`, such as `straight`, to the latest move."""
    if not (indexes := draft.find_effects("move")):
        raise UnsupportedTextError("there is no move to constrain")
    draft.revise_content(indexes[-1], names=(*draft.entries[indexes[-1]].content.names, flag))


def _compile_mode_change(draft: SkillDraft, clause: Clause) -> None:
    """An immediate move differs from a normal one only in that it cannot be blocked."""
    is_general = bool(clause.take_atom("name", "通常移動"))
    if not clause.take_atom("name", "即時移動"):
        raise UnsupportedTextError("unknown change of movement")
    clause.take_atom("word", "move")
    clause.take_nested_atom("verb", "perform")
    recipient = take_recipient(draft, clause, ("は", "が")) or SELF
    if is_general:
        add_lasting_modifier(draft, IGNORE_BLOCKING, recipient)
    else:
        draft.add_entry(IGNORE_BLOCKING, recipient)
