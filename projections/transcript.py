"""The narration of a branch without its bookkeeping, grouped by session, battle and round."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from typing import ClassVar, override

from msgspec import Struct

from combatlog.engine.hearing import Finding
from combatlog.engine.ruleset import RuleSet
from combatlog.history.branch_view import BranchView
from combatlog.history.results import filter_violations
from combatlog.i18n import N_
from combatlog.model import events as e
from combatlog.model.actions import Action
from combatlog.model.state import ENDED, Battle
from combatlog.progress import track_progress
from projections.battle_summary import BattleSummarizer, BattleSummary
from projections.disputes import list_disputes, map_player_disputes
from projections.narration import EventHandlers, Narrator
from projections.player_audit import PlayerAuditProjection
from projections.players import events as p
from projections.players.findings import PlayerFinding
from projections.players.frames import iter_player_frames
from projections.players.numbering import PlayerNumbers
from projections.players.projection import require_main_branch
from projections.players.state import PlayerBattle
from projections.runner import has_stored_checkpoint, run_projection
lazy from projections.audit import AuditProjection
lazy from projections.filters import Selection

# Headings and tables show these, or they are of no interest after the game.
OMITTED_TYPES = (
    *(e.SessionOpened, p.SessionOpened, e.BattleTitled, p.BattleTitled),
    *(e.ActedChanged, e.TurnEnded, e.EffectDefined, e.Reminded),
)


class TranscriptEntry(Struct, gc=False):
    action: int
    round: int  # 0 before the first round and after the battle's end
    story: list[str]


class Chapter(Struct):
    """The part of one battle that is in one session."""

    session: int
    session_title: str
    battle: int
    entries: list[TranscriptEntry] = []


class Transcript(Struct):
    for_players: bool
    chapters: list[Chapter]
    summaries: dict[int, BattleSummary]  # by battle number
    remarks: dict[int, list[str]]  # findings and disputes, by action number


def build_transcript(view: BranchView, selected: Selection | None = None) -> Transcript:
    builder, since = _TranscriptBuilder(view.rules, selected), selected.since if selected else None
    narrator = builder.narrator
    narrator.battle = view.tree.get_state(since).copy()
    for action in track_progress(view.tree.get_actions(view.head, since), N_("Writing")):
        story = narrator.narrate_action(action)
        builder.add_action(action.number, action.events, story, narrator.battle.number or 1, narrator.battle)
    builder.add_findings(filter_violations(run_projection(AuditProjection(view.rules), view).findings))
    for dispute in list_disputes(view):
        if dispute.branch == view.branch:
            builder.add_dispute(dispute.action, dispute.dispute, dispute.status, dispute.text, dispute.ruling)
    return builder.build_transcript(for_players=False)


def build_player_transcript(
    view: BranchView,
    selected: Selection | None = None,
    find_findings: Callable[[BranchView], list[PlayerFinding]] | None = None,
) -> Transcript:
    builder = _TranscriptBuilder(view.rules, selected)
    numbers, since = PlayerNumbers(), selected.since if selected else None
    # Without a checkpoint, the audit would redact every action a second time, so the frames validate instead.
    audit = PlayerAuditProjection(view.rules)
    has_audit = bool(find_findings) or has_stored_checkpoint(audit, require_main_branch(view))
    for frame in iter_player_frames(view, findings=not has_audit, turns=False, units=False, since=since):
        story = builder.narrator.narrate_player_events(frame.events)
        builder.add_action(frame.action, frame.events, story, frame.battle.battle, frame.battle)
        if frame.findings:
            builder.add_findings(frame.findings)
        numbers.add_action(frame.source_actions[0], frame.source_actions[1:])
    if has_audit:
        builder.add_findings(find_findings(view) if find_findings else run_projection(audit, view).findings)
    for dispute in map_player_disputes(view, None if since else numbers).values():
        builder.add_dispute(dispute.action, dispute.dispute, dispute.status)
    return builder.build_transcript(for_players=True)


class _TranscriptNarrator(Narrator):
    """Omits bookkeeping, and records the sentence index at which each round starts."""

    def __init__(self, rules: RuleSet) -> None:
        super().__init__(rules)
        self.round_starts: list[tuple[int, int]] = []  # the sentence index and the round
        self.round = 0

    @override
    def narrate_active_unit(self) -> None:
        pass

    @override
    def narrate_silent_action(self, action: Action) -> str:
        return ""

    @override
    def narrate_silent_player_events(self, events: Sequence[p.PlayerEvent]) -> str:
        return ""

    def _record_round(self, event: e.PhaseEntered | p.PhaseEntered | e.BattleOpened | p.BattleOpened) -> None:
        round = event.round if isinstance(event, e.PhaseEntered | p.PhaseEntered) and event.phase != ENDED else 0
        if round != self.round:
            self.round = round
            self.round_starts.append((len(self.sentences), round))

    def _narrate_roster_change(self, event: e.Joined | e.Left | p.Appeared | p.Left) -> str | None:
        """Omit the changes that set a battle up, since its summary lists the units."""
        return _call_base_handler(self, event) if self.round or getattr(event, "benched", False) else None

    def _narrate_turn_change(self, event: p.TurnChanged) -> str | None:
        return _call_base_handler(self, event) if event.what == "waited" else None

    def _narrate_player_declaration(self, event: p.Declared) -> str | None:
        return None if event.verb == "done" else _call_base_handler(self, event)

    handlers: ClassVar[EventHandlers] = {
        **Narrator.handlers,
        **dict.fromkeys(OMITTED_TYPES),
        **dict.fromkeys((e.PhaseEntered, p.PhaseEntered, e.BattleOpened, p.BattleOpened), _record_round),
        **dict.fromkeys((e.Joined, e.Left, p.Appeared, p.Left), _narrate_roster_change),
        p.TurnChanged: _narrate_turn_change,
        p.Declared: _narrate_player_declaration,
    }


def _call_base_handler(narrator: Narrator, event: object) -> str | None:
    return handler(narrator, event) if (handler := Narrator.handlers[type(event)]) else None


class _TranscriptBuilder:
    def __init__(self, rules: RuleSet, selected: Selection | None) -> None:
        self.narrator = _TranscriptNarrator(rules)
        self._translate, self._selected = rules.words.translate_keyword, selected
        self._chapters: list[Chapter] = []
        self._summarizers: list[BattleSummarizer] = []
        self._remarks: defaultdict[int, list[str]] = defaultdict(list)
        self._round = 0

    def add_action(
        self, number: int, events: Sequence[Struct], story: list[str], battle: int, after: Battle | PlayerBattle
    ) -> None:
        if not self._summarizers or self._summarizers[-1].number != battle:
            self._summarizers.append(BattleSummarizer(battle))
        self._summarizers[-1].add_action(number, events, after)
        entries, start = [], 0
        if self.narrator.round_starts:
            for index, round in self.narrator.round_starts:
                if index > start:
                    entries.append(TranscriptEntry(number, self._round, story[start:index]))
                start, self._round = index, round
            self.narrator.round_starts.clear()
        entries.append(TranscriptEntry(number, self._round, story[start:] if story[-1] else []))
        if self._selected is None or number in self._selected:
            chapter = self._chapters[-1] if self._chapters else None
            if not chapter or chapter.battle != battle or chapter.session != after.session:
                self._chapters.append(chapter := Chapter(after.session, after.session_title, battle))
            chapter.entries += entries

    def add_findings(self, findings: Iterable[Finding | PlayerFinding]) -> None:
        for finding in findings:
            reason = f" ({finding.reason})" if isinstance(finding, Finding) and finding.reason else ""
            verdict = self._translate(finding.verdict)
            self._remarks[finding.action].append(f"⚠ {verdict}, {finding.rule}: {finding.text}{reason}")

    def add_dispute(self, action: int, number: int, status: str, claim: str = "", ruling: str = "") -> None:
        detail = " → ".join(filter(None, (claim, ruling)))
        heading = f"⚑ {self._translate('dispute')} {number}, {self._translate(status)}"
        self._remarks[action].append(f"{heading}: {detail}" if detail else heading)

    def build_transcript(self, *, for_players: bool) -> Transcript:
        battles = {chapter.battle for chapter in self._chapters}
        summaries = {item.number: item.build_summary() for item in self._summarizers if item.number in battles}
        return Transcript(for_players, self._chapters, summaries, self._remarks)
