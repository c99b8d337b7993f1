"""The open log of a live table, and the publication of its changes."""

import msgspec

from combatlog.application.actors import GM, Actor, Seat, find_actor
from combatlog.application.session import Session
from combatlog.errors import Refused
from combatlog.history.branch_view import BranchView
from combatlog.history.steps import MAIN
from combatlog.i18n import tr
from combatlog.presentation.stats_tables import build_sections
from combatlog.ui.web.live.channel import Channel, Subscriber
from combatlog.ui.web.live.controls import build_gm_controls, build_seat_controls
from projections.stats import build_player_stats, build_stats


class LiveTable:
    """Only the event loop's thread uses it, one call at a time."""

    def __init__(self, session: Session) -> None:
        session.load_directory = None  # no line from the web reads a file
        self.session = session
        self.damage: Refused | None = None
        self.gm, self.players = Channel(session.rules, True), Channel(session.rules, False)
        self._published_gm: object = None
        self._published_players: object = None
        self._statistics: dict[bool, tuple[object, msgspec.Raw]] = {}
        self._tokens: dict[Subscriber, str] = {}

    @property
    def main_view(self) -> BranchView:
        return self.session.view.with_branch(MAIN)

    def get_channel(self, actor: Actor) -> Channel:
        return self.gm if actor == GM else self.players

    def count_pages(self, actor: Actor) -> int:
        return sum(subscriber.actor == actor for subscriber in self.get_channel(actor).subscribers)

    def add_subscriber(self, subscriber: Subscriber, token: str, resume_points: tuple[tuple[int, int], ...]) -> None:
        self.get_channel(actor := subscriber.actor).add_subscriber(subscriber, resume_points)
        if actor != GM:
            self._tokens[subscriber] = token
            subscriber.is_revoked = not find_actor(self.main_view, token)
        if isinstance(actor, Seat):
            self.players.controls[actor] = msgspec.json.encode(build_seat_controls(self.main_view, actor))

    def require_valid_link(self, subscriber: Subscriber) -> None:
        """A player's call can arrive between a revocation and its publication."""
        if subscriber.actor != GM:
            self.publish_to_gm()
            self.publish_to_players()
            if subscriber.is_revoked:
                raise Refused(tr("This link no longer works."))

    def remove_subscriber(self, subscriber: Subscriber) -> None:
        self.get_channel(subscriber.actor).subscribers.discard(subscriber)
        self._tokens.pop(subscriber, None)

    def publish_to_gm(self) -> None:
        """Read the records that another process has appended, and update the GM's pages."""
        error = self.damage
        try:
            self.session.refresh()
        except Refused as refusal:
            error = refusal
        view, message = self.session.view, str(error or "")
        if (state := (view.timeline.hash, view.branch, message)) != self._published_gm:
            self._published_gm = state
            self.gm.update_frames(view)
            self.gm.controls[GM] = msgspec.json.encode(build_gm_controls(view, message))

    def publish_to_players(self) -> None:
        view = self.main_view
        if view.timeline.hash == self._published_players:
            return
        self._published_players = view.timeline.hash
        valid_tokens = {token for token in set(self._tokens.values()) if find_actor(view, token)}
        for subscriber, token in self._tokens.items():
            subscriber.is_revoked |= token not in valid_tokens
        self.players.update_frames(view)
        seats = {each.actor for each in self.players.subscribers if isinstance(each.actor, Seat)}
        self.players.controls = {seat: msgspec.json.encode(build_seat_controls(view, seat)) for seat in seats}

    def get_statistics(self, for_gm: bool) -> msgspec.Raw:
        """The cache is keyed by the audience's frames, so the time of a reply reveals no secret action."""
        key = (self.gm if for_gm else self.players).checksums[-1]
        if for_gm not in self._statistics or self._statistics[for_gm][0] != key:
            stats = build_stats(self.session.view) if for_gm else build_player_stats(self.main_view)
            encoded = msgspec.json.encode(build_sections(self.session.rules.words, stats))
            self._statistics[for_gm] = key, msgspec.Raw(encoded)
        return self._statistics[for_gm][1]
