"""The counts that an import reports."""

from msgspec import Struct

from combatlog.engine.chat_commands import CHAT_FIGHT
from combatlog.exchange.ccfolia.classification import ClassifiedChat, is_unopened_dice, looks_like_change
from combatlog.exchange.ccfolia.counters import CounterLabel, get_counter_label
from combatlog.exchange.ccfolia.importer import ImportPlan
from combatlog.model.commands import MarkFight, MoveCounter, OpenSession, Post
from combatlog.model.events import Joined


class ImportSummary(Struct):
    """The counts up to `hidden` are of the whole export, new to the log or not."""

    messages: int
    rolls: int  # messages with dice
    results: int  # rolls with a total; a repeat has several
    changes: int
    gaps: int
    talk: int
    without_total: int  # rolls kept as text, such as tables
    unopened: int  # secret dice that the export has no numbers for
    unread_changes: int  # lines kept as talk, though they look like a counter change
    rounded: int  # changes to a value with a fraction
    hidden: int  # from players
    hidden_tabs: list[str]
    added: int
    known: int
    already_counted: int
    units: list[str]  # that joined
    pcs: list[str]  # among them
    session: str | None  # the title of the session that the import opened
    fights: int  # guessed
    hp_labels: list[str]  # of the added changes to HP
    doubtful: list[int]  # the numbers of the added actions that are hidden in case they are secret dice


def summarize_import(chat: ClassifiedChat, plan: ImportPlan) -> ImportSummary:
    export, added = chat.commands, len(plan.action_numbers)
    posts = [each for each in export if isinstance(each, Post)]
    changes = [each for each in export if isinstance(each, MoveCounter)]
    rolls = [post for post in posts if post.result]
    added_commands = [action.commands[-1] for action in plan.actions]
    joined = [event.joiner for action in plan.actions for event in action.events if type(event) is Joined]
    return ImportSummary(
        messages=len(export),
        rolls=len(rolls),
        results=sum(len(post.rolls) for post in rolls),
        changes=len(changes),
        gaps=_count_gaps([change for change in changes if not change.counted]),
        talk=len(posts) - len(rolls),
        without_total=sum(not post.rolls for post in rolls),
        unopened=sum(map(is_unopened_dice, posts)),
        unread_changes=sum(map(looks_like_change, posts)),
        rounded=chat.rounded_count,
        hidden=sum(each.secret for each in export),
        hidden_tabs=sorted({each.tab for each in export if each.secret and each.tab}),
        added=added,
        known=len(export) - added,
        already_counted=plan.counted,
        units=[unit.name for unit in joined],
        pcs=[unit.name for unit in joined if unit.side == "pc"],
        session=next((each.title for each in added_commands if type(each) is OpenSession), None),
        fights=sum(type(each) is MarkFight and each.phase == CHAT_FIGHT for each in added_commands),
        hp_labels=sorted({each.label for each in added_commands if type(each) is MoveCounter and each.key == "hp"}),
        doubtful=[plan.action_numbers[index] for index in chat.doubtful if index in plan.action_numbers],
    )


def _count_gaps(changes: list[MoveCounter]) -> int:
    gaps, last = 0, dict[CounterLabel, int]()
    for change in changes:
        counter = get_counter_label(change)
        gaps += last.get(counter, change.before) != change.before
        last[counter] = change.after
    return gaps
