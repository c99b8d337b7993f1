"""Compile when an effect starts and ends, and whether it counts as a bad or combat status."""

from typing import Any

from msgspec.structs import replace

from combatlog.exchange.sheets.loghorizon.compiler.draft import SCENE_DURATION, UNSPECIFIED_DURATION, Entry, SkillDraft
from combatlog.exchange.sheets.loghorizon.compiler.names import build_has_test, find_status_name
from combatlog.exchange.sheets.loghorizon.compiler.predicates import (
    bind_candidate,
    build_comparison,
    combine_all,
    negate_all,
)
from combatlog.exchange.sheets.loghorizon.syntax.tree import Clause, UnsupportedTextError
from combatlog.model.modifiers import Modifier, Predicate
from combatlog.model.sheets import Status

DURATIONS: dict[str, dict[str, Any]] = {
    "turn": {"until": "turn"},
    "use": {"until": "use"},
    "round": {"rounds": 1},
    "scene": {"until": "scene"},
    "own-start": {"until": "start", "anchor": "self"},
    "own-end": {"until": "end", "anchor": "self"},
    "target-start": {"until": "start", "anchor": "target"},
    "target-end": {"until": "end", "anchor": "target"},
    "next-turn": {"until": "end"},
    "apart": {"holds": build_comparison("{source.distance}", "=", 0)},
    "source-down": {"holds": Predicate("has", ("able",), "source")},
}


def take_time_adverbs(draft: SkillDraft, clause: Clause) -> None:
    """Move the clause's adverbs of time into the scope, which the rest of the sentence shares."""
    for adverb in clause.adverbs[:]:
        prefix, _, name = adverb.partition(":")
        if prefix in ("at", "each"):
            if draft.scope.is_recurring:
                if prefix == "each" or not draft.is_passive:
                    raise UnsupportedTextError("only a passive trigger can be delayed, and only once")
                draft.scope = replace(draft.scope, delay=name)
                clause.take_adverb(adverb)
                continue
            # The end of this main process is the next end of a turn, whoever's it is.
            watches_all = name == "turn-end" and not draft.is_passive
            draft.scope = replace(draft.scope, event=name, is_recurring=prefix == "each", watches_all=watches_all)
        elif prefix == "until":
            draft.scope = replace(
                draft.scope, duration=merge_duration(draft.scope.duration, _read_duration(draft, name))
            )
        elif adverb == "first-round":
            draft.add_conditions(build_comparison("{round}", "=", 1))
        elif adverb == "always" and draft.scope.event == "scene-start":
            draft.scope = replace(draft.scope, event=None)
        else:
            continue
        clause.take_adverb(adverb)


def _read_duration(draft: SkillDraft, text: str) -> dict[str, Any]:
    """Return the fields of a Status for `text`: a key of DURATIONS, `with:NAME` or `without:NAME`."""
    key, _, name = text.partition(":")
    if key in DURATIONS:
        return DURATIONS[key]
    test = bind_candidate(build_has_test(draft, name), "self")
    return {"holds": test if key == "without" else negate_all(test)}


def merge_duration(duration: Status | None, changes: dict[str, Any]) -> Status:
    """Return `duration` with one more way to end. Every effect ends with the scene, so that yields to any other."""
    duration = duration or Status("")
    if "until" in changes and duration.until not in ("", "scene"):
        if changes["until"] not in ("scene", duration.until):
            raise UnsupportedTextError("an effect cannot have two ends of this kind")
        return duration
    if "rounds" in changes and duration.until == "scene":
        duration = replace(duration, until="")
    if "holds" in changes:
        changes = {"holds": combine_all((duration.holds, changes["holds"]))}
    return replace(duration, **changes)


def compile_follow_up(draft: SkillDraft, clause: Clause) -> bool:
    """Compile a clause about the effects of the previous sentence. Return False if it is about something else."""
    verb, changes = clause.verb, list[dict[str, Any]]()
    is_removal = verb.lemma in ("clear", "lose") and not verb.is_negative
    if is_removal and not any(phrase.particle == "を" for phrase in clause.phrases) and not draft.is_passive:
        timed = {"at:round-end": "ends:round", "at:turn-end": "ends:turn"}
        clause.adverbs = [
            timed.get(adverb, adverb) if not draft.scope.when[len(draft.section_conditions) :] else adverb
            for adverb in clause.adverbs
        ]
    ends = [adverb for adverb in clause.adverbs if adverb.startswith(("until:", "ends:"))]
    if verb.lemma == "treat" and (phrase := clause.find_phrase("category", particles=("として",))):
        if phrase.has_atom("category", "other"):
            clause.take_atom("category", "combat")  # CSではなく
        category = phrase.take_atom("category")
        changes.append({"locked": True, "until": "scene"} if category == "other" else {"category": category})
        if category == "other":
            clause.take_nested_atom("name", "封印")
    elif verb.lemma == "clear" and verb.is_negative and clause.take_adverb("by-usual-means"):
        changes.append({"locked": True, "until": "scene"})
    elif not (ends and (verb.lemma == "last" or (verb.lemma in ("clear", "lose") and ends[-1].startswith("ends:")))):
        return _compile_accumulation(draft, clause)
    changes += [_read_duration(draft, clause.take_adverb(adverb).partition(":")[2]) for adverb in dict.fromkeys(ends)]
    for index in _find_antecedents(draft, clause):
        entry = draft.entries[index]
        duration = entry.scope.duration
        for change in changes:
            duration = merge_duration(duration, change)
        if not set(draft.scope.when) <= set(entry.scope.when):
            raise UnsupportedTextError("a duration cannot depend on a condition")
        draft.replace_entry(index, replace(entry, scope=replace(entry.scope, duration=duration)))
    return True


def _compile_accumulation(draft: SkillDraft, clause: Clause) -> bool:
    """Compile この[障壁]は…を上書きせず、強度に加算する."""
    if clause.verb.lemma == "overwrite" and clause.verb.is_negative:
        for phrase in clause.iter_phrases():
            phrase.take_atom("unit")
            if name := phrase.take_atom("name"):
                draft.statuses = (find_status_name(draft, name) or "",)
        return True
    if clause.verb.lemma != "accumulate" or not clause.take_atom("value", "strength"):
        return False
    for index in _find_antecedents(draft, clause):
        draft.revise_content(index, names=("add",))
    return True


def _accepts_duration(entry: Entry) -> bool:
    content = entry.content
    return isinstance(content, Modifier) or content.does in ("status", "untag") or entry.scope.is_recurring


def _awaits_duration(entry: Entry) -> bool:
    return isinstance(entry.content, Modifier) and entry.scope.duration in (UNSPECIFIED_DURATION, SCENE_DURATION)


def _find_antecedents(draft: SkillDraft, clause: Clause) -> list[int]:
    """Return the indexes of the entries that この効果 or この[STATUS] refers to."""
    if noun := clause.take_atom("word", "effect", "this-tag"):
        draft.statuses = ("tag",) if noun == "this-tag" else ()
    if name := clause.take_atom("name"):
        draft.statuses = (find_status_name(draft, name) or "tag",)
    candidates = [
        index for index, entry in enumerate(draft.entries) if _accepts_duration(entry) and index >= draft.section_start
    ]
    if draft.statuses:
        indexes = [index for index in candidates if draft.entries[index].status_name in draft.statuses]
    else:
        latest = max((draft.entries[index].sentence_index for index in candidates), default=0)
        entries = [(index, draft.entries[index]) for index in candidates]
        indexes = [index for index, entry in entries if entry.sentence_index == latest or _awaits_duration(entry)]
    if not indexes:
        raise UnsupportedTextError("the effect that the clause refers to is unknown")
    return indexes
