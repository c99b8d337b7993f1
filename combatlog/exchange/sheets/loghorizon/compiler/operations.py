"""Compile clauses that do something once: damage, healing, payment, cover, and granted actions."""

from msgspec.structs import replace

from combatlog.exchange.sheets.loghorizon.compiler.actions import read_actions
from combatlog.exchange.sheets.loghorizon.compiler.draft import (
    GRANT_DURATION,
    SELF,
    TARGET,
    UNSPECIFIED_DURATION,
    Recipient,
    SkillDraft,
)
from combatlog.exchange.sheets.loghorizon.compiler.modifiers import add_modifier
from combatlog.exchange.sheets.loghorizon.compiler.names import find_status_name
from combatlog.exchange.sheets.loghorizon.compiler.predicates import (
    build_action_test,
    build_comparison,
    combine_all,
    combine_any,
    negate_all,
)
from combatlog.exchange.sheets.loghorizon.compiler.revisions import revise_entries
from combatlog.exchange.sheets.loghorizon.compiler.statuses import add_chosen_gain, add_gains, compile_removal
from combatlog.exchange.sheets.loghorizon.compiler.units import (
    get_default_object,
    read_unit,
    require_subject,
    take_recipient,
    to_recipient,
)
from combatlog.exchange.sheets.loghorizon.syntax.amounts import LIVE_STATS, negate_amount
from combatlog.exchange.sheets.loghorizon.syntax.tree import Clause, Phrase, UnsupportedTextError
from combatlog.model.modifiers import Modifier, Option, Predicate
from combatlog.model.sheets import Effect, Status


def compile_giving(draft: SkillDraft, clause: Clause) -> None:
    """Compile 与える, whose objects are damage, statuses and tags."""
    clause.take_atom("unit", "self", particles=("は",))
    recipient = take_recipient(draft, clause, ("に", "target")) or get_default_object(draft)
    draft.last_object, draft.topic = recipient, None
    _add_objects(draft, clause, recipient)


def compile_receiving(draft: SkillDraft, clause: Clause) -> None:
    """Compile 得る, 受ける and 持つ."""
    if clause.take_adverb("instead"):
        _compile_cover(draft, clause)
        return
    if clause.take_adverb("cost"):
        draft.topic = SELF
    recipients = [require_subject(draft, clause)]
    if clause.find_phrase("unit", particles=("は",)):
        recipients.append(require_subject(draft, clause))
    start = len(draft.entries)
    if clause.take_atom("stat", "因果力"):
        draft.add_entry(
            Effect("pool", draft.evaluate_amount(clause.take_atom("amount")), names=("fate",)), recipients[0]
        )
    _add_objects(draft, clause, recipients[0], is_optional=len(draft.entries) > start)
    draft.entries += tuple(replace(entry, recipient=each) for each in recipients[1:] for entry in draft.entries[start:])


def compile_state_change(draft: SkillDraft, clause: Clause) -> None:
    """Compile [X]状態になる and 対象を[X]にする."""
    is_causative = clause.verb.lemma == "do" and any(phrase.particle == "に" for phrase in clause.phrases)
    recipient = take_recipient(draft, clause, ("を",))
    if not recipient and is_causative and not clause.find_phrase("unit"):
        recipient = get_default_object(draft)
    _add_objects(draft, clause, recipient or require_subject(draft, clause))


def compile_healing(draft: SkillDraft, clause: Clause) -> None:
    if clause.take_atom("word", "uses"):
        skills = clause.take_nested_atom("skill") or ("" if clause.take_nested_atom("word", "this") else None)
        if skills is None:
            raise UnsupportedTextError("the restored skill is omitted")
        draft.add_entry(Effect("restore", names=(skills,) if skills else ()), SELF)
        return
    recipient = require_subject(draft, clause, ("は", "target"))
    phrase = clause.find_phrase("amount")
    if (
        clause.find_phrase("stat", "最大HP", particles=("まで",))
        and clause.take_atom("stat", "HP")
        and not draft.find_effects("revive")
    ):
        clause.take_atom("stat")
        draft.add_entry(Effect("heal", "{max-hp}" if recipient == SELF else "{target.max-hp}"), recipient)
        return
    if not clause.take_atom("stat", "HP"):
        raise UnsupportedTextError("only HP can be healed")
    if not phrase:
        draft.add_entry(Effect("heal"), recipient)  # the next sentence must give the amount
        return
    amount, revivals = draft.evaluate_amount(phrase.take_atom("amount")), draft.find_effects("revive")
    if revivals and not draft.entries[revivals[-1]].content.amount:
        revise_entries(draft, revivals[-1:], amount=amount)
    elif phrase.particle == "まで":
        raise UnsupportedTextError("healing up to a total is not supported")
    else:
        draft.add_entry(Effect("heal", amount, optional=clause.verb.mood == "may"), recipient)


def compile_loss(draft: SkillDraft, clause: Clause) -> None:
    """Compile 失う and 消費する. A cost is paid whatever the result, and is a requirement of the skill."""
    is_cost = bool(clause.take_adverb("cost"))
    recipient = SELF if is_cost and not clause.find_phrase("unit") else require_subject(draft, clause)
    if clause.find_phrase("slot", "minor") and recipient == SELF and not draft.scope.when and not draft.scope.duration:
        clause.take_atom("slot")
        clause.take_atom("count", "1")
        draft.update_skill(also_spends=("minor",))
    elif draft.scope.duration and (slot := clause.take_atom("slot")):
        add_modifier(draft, Modifier("forbid", when=build_action_test(slot)), recipient, is_this_use=False)
    elif stat := clause.take_atom("stat", "因果力", "HP"):
        amount, pool = draft.evaluate_amount(clause.take_nested_atom("amount")), LIVE_STATS[stat]
        if is_cost and pool == "fate" and amount.isdecimal() and not draft.scope.when:
            draft.update_skill(fate=draft.skill.fate + int(amount))
        elif is_cost and pool == "hp" and amount.isdecimal() and not draft.scope.when:
            draft.add_requirement(build_comparison("{hp}", ">", amount))
            draft.add_entry(Effect("pool", negate_amount(amount), names=(pool,)), recipient)
        elif pool == "fate" and not is_cost and clause.verb.mood == "":
            draft.add_entry(Effect("pool", negate_amount(amount), names=(pool,)), recipient)
        else:
            raise UnsupportedTextError(f"unsupported payment of {pool}")
    else:
        compile_removal(draft, clause, recipient)
        payment = draft.entries[-1].content
        if is_cost and isinstance(payment, Effect):
            if not payment.names:
                raise UnsupportedTextError(f"{payment.does} cannot be a cost")
            is_affordable = build_comparison(f"{{count.{payment.names[0]}}}", ">=", payment.count or 1)
            unpaid = [negate_all(*draft.scope.when)] if draft.scope.when else []
            draft.add_requirement(combine_any([*unpaid, is_affordable]))


def compile_grant(draft: SkillDraft, clause: Clause) -> None:
    """Compile 《X》を使用する: the unit may take that action next, outside its turn and its action slots."""
    recipient = require_subject(draft, clause)
    clause.take_atom("count", "1")
    tests = read_actions(draft, clause.phrases)
    if not tests or (recipient != SELF and draft.skill.versus):
        raise UnsupportedTextError("the granted action is omitted, or is forced on an opponent")
    draft.companion, draft.topic = tests, recipient
    for index, entry in enumerate(draft.entries):  # ダメージに+5を得て《X》を実行する
        if entry.sentence_index == draft.sentence_index and entry.scope.duration == UNSPECIFIED_DURATION:
            content = replace(entry.content, when=combine_all((*tests, entry.content.when)))
            draft.replace_entry(
                index, replace(entry, content=content, scope=replace(entry.scope, duration=GRANT_DURATION))
            )
    draft.add_entry(Modifier("timing", "action", "replace", combine_all(tests)), recipient, duration=GRANT_DURATION)


def compile_extra_minor(draft: SkillDraft, clause: Clause) -> None:
    """Compile マイナーアクションを1回増やす, for this main process."""
    performer = clause.find_phrase("unit")
    recipient = to_recipient(draft, read_unit(draft, performer)) if performer else require_subject(draft, clause)
    duration = draft.scope.duration
    if draft.scope.event == "turn-start":
        draft.scope = replace(draft.scope, bearer=recipient)
        recipient, duration = SELF, Status("", until="turn")
    clause.take_nested_atom("verb", "perform")
    if not (
        clause.take_atom("slot", "minor") and clause.take_atom("count", "1") and duration and duration.until == "turn"
    ):
        raise UnsupportedTextError("only one more Minor in this main process is supported")
    draft.add_entry(
        Modifier("timing", "action", "replace", build_action_test("minor")), recipient, duration=GRANT_DURATION
    )


def compile_companion(draft: SkillDraft, clause: Clause) -> None:
    """Compile Xと同時に使用する. The skill is used just before X, and its modifiers wait for X."""
    if take_recipient(draft, clause, ("は", "が")) not in (None, SELF):
        raise UnsupportedTextError("the accompanied action is another unit's")
    draft.companion = read_actions(draft, clause.phrases)


def compile_set_off(draft: SkillDraft, clause: Clause) -> None:
    """Compile このダメージは[追撃]を起動する."""
    clause.take_adverb("as-failed")
    clause.take_atom("value", "damage")
    is_this_use = bool(clause.take_atom("word", "this"))
    phrase = clause.find_phrase("name", "追撃", "弱点", particles=("を", "", "に", "は" * clause.verb.is_negative))
    status = find_status_name(draft, phrase.take_atom("name")) if phrase and not draft.scope.event else None
    for qualifier in phrase.qualifiers if phrase else ():
        if qualifier.has_atom("unit", "target"):
            read_unit(draft, qualifier)
    if not phrase or status not in ("pursuit", "weakness") or clause.verb.is_negative:
        if status == "pursuit" and clause.verb.is_negative:
            draft.add_entry(Modifier("their-ignore", names=(status,)), SELF)
            return
        raise UnsupportedTextError("unknown status is set off")
    clause.take_atom("count", "1")
    is_all = bool(clause.take_atom("count", "all"))
    if (losses := draft.find_effects("lose")) and not draft.skill.versus:
        revise_entries(draft, losses[-1:], names=(*draft.entries[losses[-1]].content.names, status))
    elif not is_all:
        raise UnsupportedTextError("there is no direct damage to set the status off")
    if is_all:
        add_modifier(draft, Modifier("set-off", names=("all",)), None, is_this_use and draft.companion is None)


def compile_negation(draft: SkillDraft, clause: Clause) -> None:
    """Compile その行動は失敗する, or 受ける予定のダメージは無効となる."""
    if clause.take_adverb("as-evaded"):
        draft.add_requirement(negate_all(build_action_test("direct")))
    recipient = take_recipient(draft, clause, ()) or TARGET
    clause.take_atom("count", "all")
    clause.take_atom("word", "effect")
    if not draft.is_reaction or not (
        clause.take_atom("value", "damage") or clause.take_nested_atom("word", "action", "attack")
    ):
        raise UnsupportedTextError("there is no action to negate")
    draft.add_entry(Effect("negate"), recipient)


def compile_finish(draft: SkillDraft, clause: Clause) -> None:
    """Compile [戦闘不能]にするか[死亡]させる. The unit falls, and the option `out` kills it."""
    clause.take_adverb("regardless")
    recipient = take_recipient(draft, clause, ("を", "は")) or get_default_object(draft)
    if not any(option.name == "out" for option in draft.skill.options):
        draft.add_option(Option("out"))
    kills = Predicate("option", ("out",))
    draft.add_entry(Effect("defeat"), recipient, when=(*draft.scope.when, negate_all(kills)))
    draft.add_entry(Effect("defeat", kind="out"), recipient, when=(*draft.scope.when, kills))


def compile_reroll(draft: SkillDraft, clause: Clause) -> None:
    if not (draft.check not in ("", "damage") and draft.is_reaction and clause.take_atom("value", "check")):
        raise UnsupportedTextError("it is unclear which check is rerolled")
    draft.add_entry(Effect("reroll"), take_recipient(draft, clause, ("は",)) or TARGET)


def _compile_cover(draft: SkillDraft, clause: Clause) -> None:
    clause.take_atom("unit", "self")
    recipient = take_recipient(draft, clause, ())
    if not (draft.is_reaction and recipient and recipient.role == "target" and clause.take_atom("value", "damage")):
        raise UnsupportedTextError("unknown cover")
    draft.add_target_filter(*recipient.when)
    draft.add_entry(Effect("redirect"), TARGET)


def _add_objects(draft: SkillDraft, clause: Clause, recipient: Recipient, is_optional: bool = False) -> None:
    objects = [phrase for phrase in clause.phrases if phrase.has_atom("value", "damage") or phrase.has_atom("name")]
    if (other := clause.find_phrase("kind", particles=("or",))) and len(objects) == 1 and objects[0].has_atom("kind"):
        # 物理または魔法ダメージ: the user chooses the kind.
        objects[0].qualifiers += other.qualifiers
        kinds = (other.take_atom("kind"), *objects[0].peek_atoms("kind"))
        for kind in kinds:
            draft.add_entry(Modifier("kind", kind, "replace", draft.add_option(Option(kind, choice="kind"))), SELF)
    if len(objects) == 1 and objects[0].particle == "から" and clause.take_atom("count", "1"):
        add_chosen_gain(draft, objects[0], recipient)
        return
    if any(phrase.particle not in ("を", "に", "と", "で", "") for phrase in objects) or not (objects or is_optional):
        raise UnsupportedTextError("the objects are omitted, or are alternatives")
    for phrase in objects:
        if phrase.take_atom("value", "damage"):
            _add_damage(draft, clause, phrase, recipient)
        else:
            add_gains(draft, clause, phrase, recipient)


def _add_damage(draft: SkillDraft, clause: Clause, phrase: Phrase, recipient: Recipient) -> None:
    floating = clause.find_phrase("amount", particles=("",))
    texts = (each.take_atom("amount") for each in (*phrase.iter_phrases(), *([floating] if floating else [])))
    amount, kind = draft.evaluate_amount(next(filter(None, texts), "")), phrase.take_atom("kind")
    if not kind or amount.startswith("-"):
        raise UnsupportedTextError("damage needs a kind and an amount that is not negative")
    for qualifier in phrase.qualifiers:
        if qualifier.link == "have" and (tags := qualifier.take_atoms("name")):
            draft.update_skill(tags=(*draft.skill.tags, *map(draft.parse_tag, tags)))
    if not draft.skill.kind and not draft.is_passive:
        draft.update_skill(kind=kind)
    if kind == "direct":
        draft.add_entry(Effect("lose", amount), recipient)
    else:
        draft.add_entry(Effect("damage", amount, kind="" if kind == draft.skill.kind else kind), recipient)
