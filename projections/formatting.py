"""Format statuses, rolls, sums and changes in the current language."""

from collections.abc import Mapping, Sequence

from combatlog.i18n import N_, language, tr
from combatlog.model.commands import Act, Next
from combatlog.model.events import sum_terms
from combatlog.words import Vocabulary, normalize_name
lazy from combatlog.history.state_diff import Change, FieldValue
lazy from combatlog.model.actions import Action
lazy from combatlog.model.events import Rolled, Term
lazy from combatlog.model.sheets import Side, Status
lazy from combatlog.model.state import Setting
lazy from projections.battle import StatusState
lazy from projections.modifier_text import format_signed
lazy from projections.players.events import Band, Roll

BAND_LABELS = frozendict(unhurt=N_("unhurt"), hurt=N_("hurt"), bloodied=N_("bloodied"), fallen=N_("fallen"))
DURATIONS = frozendict(
    turn=N_("until the turn ends"),
    start=N_("until its next turn starts"),
    end=N_("until its next turn ends"),
    use=N_("until it is used"),
    scene=N_("until the battle ends"),
)
ANCHORED_DURATIONS = frozendict(start=N_("until {name}'s next turn starts"), end=N_("until {name}'s next turn ends"))
# The names of the false and true values of a unit's flags.
FLAG_LABELS = frozendict(
    acted=(N_("yet to act"), N_("already acted")),
    waiting=(N_("not waiting"), N_("on standby")),
    secret=(N_("visible to players"), N_("hidden from players")),
)


def format_band(band: Band) -> str:
    return tr(BAND_LABELS[band])


def format_known_values(words: Vocabulary, known: Mapping[str, str]) -> list[str]:
    translate = words.translate_keyword
    return [f"{translate(key, 'sheet')}: {translate(value, 'sheet')}" for key, value in known.items() if value]


def format_status(words: Vocabulary, status: Status | StatusState, *, verbose: bool = False) -> str:
    """Return `cancel(fire) 7~1`. With `verbose`, and always in Japanese, the duration is written out."""
    if shifts := getattr(status, "shifts", ()):
        text = ", ".join(f"{format_key(words, key)} {format_signed(amount)}" for key, amount in shifts)
    else:
        tags = ",".join(map(words.translate_keyword, status.condition.split(","))) if status.condition else ""
        name = words.translate_keyword(status.name) + (tags and tr("({tags})", tags=tags))
        text = (
            tr("{status}", status=name)
            if status.value is None
            else tr("{status} {value}", status=name, value=status.value)
        )
    if not status.rounds and not status.until:
        return text
    if verbose or language.get() == "ja":
        return tr("{status} ({duration})", status=text, duration=_format_duration(status))
    until = status.until and f"~{words.translate_keyword(status.until)}{status.anchor and f':{status.anchor}'}"
    return text + until + (f"~{status.rounds}" if status.rounds else "")


def _format_duration(status: Status | StatusState) -> str:
    durations = []
    if status.until:
        message = ANCHORED_DURATIONS.get(status.until) if status.anchor else None
        durations.append(tr(message or DURATIONS[status.until], name=status.anchor))
    if status.rounds:
        is_last = status.rounds == 1
        durations.append(tr("until the round ends") if is_last else tr("{count} rounds", count=status.rounds))
    return ", ".join(durations)


def format_action_label(gm_number: int, player_number: int | None) -> str:
    """Return `#7`, with the players' number if it differs, or a mark if they do not see the action."""
    if player_number is None:
        return tr("#{number} (hidden)", number=gm_number)
    return f"#{gm_number}" if player_number == gm_number else f"#{gm_number} (P{player_number})"


def format_purpose(words: Vocabulary, rolled: Rolled | Roll) -> str:
    if rolled.purpose == "reduce":
        return tr("damage reduction")  # the keyword's translation is also the name of a status
    return words.translate_keyword(rolled.versus or rolled.purpose)


def format_key(words: Vocabulary, key: str) -> str:
    """Return the display name of a pool, a `max-POOL` or a sheet value."""
    if key.startswith("max-"):
        return tr("max {pool}", pool=words.translate_keyword(key.removeprefix("max-")))
    return words.translate_keyword(key, "sheet")


def format_phase(words: Vocabulary, round: int, phase: str, side: Side | None) -> str:
    name = _format_side_turn(side) if side else words.translate_keyword(phase)
    if not round:
        return name[:1].upper() + name[1:]
    heading = tr("Round {round}", round=round)
    return heading if phase == "turn" else f"{heading} · {name}"  # a game with no other phase


def _format_side_turn(side: object) -> str:
    return tr("PCs' turn") if side == "pc" else tr("foes' turn")


def format_faces(faces: Sequence[int]) -> str:
    return f"[{','.join(map(str, faces))}]"


def format_roll(words: Vocabulary, rolled: Rolled | Roll) -> str:
    """Return the total, the faces and any mark: `14 [6,6] crit`."""
    text = f"{rolled.total} {format_faces(rolled.faces)}" if rolled.faces else str(rolled.total)
    if rolled.fumble or rolled.critical:
        return f"{text} {words.translate_keyword('fumble' if rolled.fumble else 'crit')}"
    return text


def format_sum(words: Vocabulary, first_text: str, terms: Sequence[Term]) -> str:
    """Return `7 − 2 armour = 5`, with `first_text` in place of the first term."""
    if len(terms) < 2:
        return first_text
    parts = [
        f"{'−' if term.value < 0 else '+'} {abs(term.value)} {words.translate_keyword(term.label, 'sheet')}"
        if term.value
        else f"({words.translate_keyword(term.label)})"  # it changed the dice, as advantage does
        for term in terms[1:]
        if term.label != "floor"
    ]
    return " ".join((first_text, *parts, f"= {sum_terms(terms)}"))


def format_change(words: Vocabulary, change: Change) -> str:
    if change.what == "present":
        return tr(
            N_("{name} is in the battle") if change.after else N_("{name} is not in the battle"), name=change.unit
        )
    if change.what == "name":
        return tr("{before} is now called {after}", before=change.before, after=change.after)
    is_self_explanatory = change.what in ("condition", "position", "side", *FLAG_LABELS)
    key = "" if is_self_explanatory else format_key(words, change.what)
    before, after = (format_fact(words, value, change.what) for value in (change.before, change.after))
    return " ".join(filter(None, (change.unit, key, f"{before} → {after}")))


def format_fact(words: Vocabulary, value: FieldValue, field: str = "") -> str:
    """Return the display form of `value`, one side of a `Change` whose `what` is `field`."""
    if isinstance(value, tuple):
        return ", ".join(format_status(words, status) for status in value) or "–"
    if isinstance(value, bool):
        return tr(FLAG_LABELS[field][value]) if field in FLAG_LABELS else tr("yes") if value else tr("no")
    if value is None or value == "":
        return "–"
    if field == "side":
        return _format_side_turn(value)
    text = str(value) if field in ("name", "title") else words.translate_keyword(str(value))
    return text.replace("-", " ") if field == "phase" else text


def format_setting(words: Vocabulary, name: str, value: Setting) -> str:
    translate = words.translate_keyword
    return translate(name) if value is True else f"{translate(name)}={translate(str(value))}"


def format_action(words: Vocabulary, names: Mapping[str, str], action: Action) -> str:
    """Return the typed line. If it does not contain its actor's name, prefix the actor, verb and targets."""
    command = action.commands[0]
    if not isinstance(command, Act | Next):
        return action.text
    if not (name := names.get(command.unit)) or normalize_name(name) in normalize_name(action.text):
        return action.text
    if isinstance(command, Next):
        return f"{name} {words.translate_keyword('done')} ({action.text})"
    verb = command.skill or words.translate_keyword(command.verb, "verb")
    return " ".join((name, verb, *(names.get(target, target) for target in command.targets), f"({action.text})"))
