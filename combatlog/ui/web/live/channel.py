"""Keeps each open page up to date with the frames of its audience."""

import asyncio
from collections import deque
from collections.abc import Iterable
from zlib import crc32

import msgspec

from combatlog.application.actors import Actor
from combatlog.engine.ruleset import RuleSet
from combatlog.history.branch_view import BranchView
from combatlog.ui.web.frames import create_frame_list

FRAMES_PER_MESSAGE = 500  # so that a slow page holds little of the server's memory


class Subscriber:
    """The state of one page. Its updates precede its replies, so a reply never describes a state that it lacks."""

    def __init__(self, actor: Actor) -> None:
        self.actor = actor
        self.frame_count = 0
        self.has_stale_frames = True
        self.sent: dict[str, bytes] = {}
        self.replies: deque[bytes] = deque()
        self.is_revoked = False
        self.wakeup = asyncio.Event()

    def send_reply(self, message: object) -> None:
        self.replies.append(msgspec.json.encode(message))
        self.wakeup.set()


class Channel:
    """A page is sent a message only when its own data has changed, so players cannot count the GM's secret actions."""

    def __init__(self, rules: RuleSet, for_gm: bool) -> None:
        self.subscribers: set[Subscriber] = set()
        self.controls: dict[Actor, bytes] = {}
        self.checksums = [0]  # of the first 0, 1, 2… frames
        self._frame_list, self._disputes = create_frame_list(rules, for_gm), b"[]"

    def update_frames(self, view: BranchView) -> None:
        frames, old_count = self._frame_list.frames, len(self._frame_list.frames)
        kept_count = self._frame_list.update_frames(view)
        del self.checksums[kept_count + 1 :]
        for frame in frames[kept_count:]:
            self.checksums.append(crc32(frame, self.checksums[-1]))
        self._disputes = msgspec.json.encode(self._frame_list.disputes)
        for subscriber in self.subscribers:
            subscriber.frame_count = min(subscriber.frame_count, kept_count)
            subscriber.has_stale_frames |= not kept_count == old_count == len(frames)
            subscriber.wakeup.set()

    def add_subscriber(self, subscriber: Subscriber, resume_points: Iterable[tuple[int, int]]) -> None:
        checksums = self.checksums
        counts = (count for count, value in resume_points if 0 <= count < len(checksums) and checksums[count] == value)
        subscriber.frame_count = max(counts, default=0)
        self.subscribers.add(subscriber)
        subscriber.wakeup.set()

    def take_message(self, subscriber: Subscriber) -> bytes | None:
        """Return the next message for `subscriber`, and record it as sent."""
        current = {"disputes": self._disputes, "controls": self.controls.get(subscriber.actor, b"null")}
        changed = {key: msgspec.Raw(value) for key, value in current.items() if subscriber.sent.get(key) != value}
        if not (changed or subscriber.has_stale_frames):
            return subscriber.replies.popleft() if subscriber.replies else None
        start, total = subscriber.frame_count, len(self._frame_list.frames)
        frames = list(map(msgspec.Raw, self._frame_list.frames[start : start + FRAMES_PER_MESSAGE]))
        end = subscriber.frame_count = start + len(frames)
        subscriber.has_stale_frames, subscriber.sent = end < total, current
        update = {"type": "update", "start": start, "frames": frames, "total": total, "checksum": self.checksums[end]}
        return msgspec.json.encode(update | changed)
