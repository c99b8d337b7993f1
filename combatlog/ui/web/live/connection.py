"""Serves the WebSocket of one page: decodes its calls, and sends its updates and replies."""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress

import msgspec
from starlette.websockets import WebSocket, WebSocketDisconnect

from combatlog.application.actors import GM, Actor, Seat
from combatlog.errors import Refused
from combatlog.i18n import tr
from combatlog.progress import progress_listener
from combatlog.ui.web.live import protocol as p
from combatlog.ui.web.live.channel import Subscriber
from combatlog.ui.web.live.submissions import RollNeeded
from combatlog.ui.web.live.table import LiveTable

# A handler returns the result or, for slow work, a function that computes it in a thread without touching the log.
type CallHandler = Callable[[Actor, str, p.Call], Awaitable[object]]

CLOSE_INVALID, CLOSE_REVOKED, CLOSE_FULL = 1008, 4401, 4429
MAX_GM_PAGES, MAX_SEAT_PAGES, MAX_SPECTATOR_PAGES = 32, 10, 200  # for one link
MAX_ID_LENGTH = 64
MAX_QUEUED_REPLIES = 256
MAX_BURST = 60  # messages from a player's page
MESSAGES_PER_SECOND = 15
HELLO_TIMEOUT = 10  # seconds


class CallCancelled(Exception):
    pass


class Connection:
    def __init__(self, socket: WebSocket, table: LiveTable, actor: Actor, handle_call: CallHandler) -> None:
        self._socket, self._table, self._handle_call = socket, table, handle_call
        self._subscriber = Subscriber(actor)
        self._running_ids: set[str] = set()
        self._allowance, self._allowance_time = float(MAX_BURST), time.monotonic()

    async def serve_page(self) -> None:
        actor, table = self._subscriber.actor, self._table
        page_limit = MAX_GM_PAGES if actor == GM else MAX_SEAT_PAGES if isinstance(actor, Seat) else MAX_SPECTATOR_PAGES
        try:
            hello = await asyncio.wait_for(self._receive_message(), HELLO_TIMEOUT)
            if not isinstance(hello, p.Hello):
                raise WebSocketDisconnect(CLOSE_INVALID)
            if table.count_pages(actor) >= page_limit:
                raise WebSocketDisconnect(CLOSE_FULL)
            table.add_subscriber(self._subscriber, self._socket.path_params["token"], hello.resume_points)
            async with asyncio.TaskGroup() as tasks:
                tasks.create_task(self._send_messages())
                await self._receive_calls(tasks)
        except* (WebSocketDisconnect, TimeoutError) as errors:
            with suppress(RuntimeError, WebSocketDisconnect):  # the page may have closed it first
                code = getattr(errors.exceptions[0], "code", None)
                await self._socket.close(code if code in (CLOSE_REVOKED, CLOSE_FULL) else CLOSE_INVALID)
        finally:
            self._running_ids.clear()
            table.remove_subscriber(self._subscriber)

    async def _receive_message(self) -> p.Envelope:
        message = await self._socket.receive()
        try:
            envelope: p.Envelope = msgspec.json.decode(message.get("text") or "", type=p.Envelope)
        except msgspec.DecodeError, RecursionError:  # a disconnection has no text either
            raise WebSocketDisconnect(CLOSE_INVALID) from None
        is_flooding = len(self._subscriber.replies) + len(self._running_ids) > MAX_QUEUED_REPLIES
        if is_flooding or len(getattr(envelope, "id", "")) > MAX_ID_LENGTH:
            raise WebSocketDisconnect(CLOSE_INVALID)
        return envelope

    async def _send_messages(self) -> None:
        subscriber, channel = self._subscriber, self._table.get_channel(self._subscriber.actor)
        while not subscriber.is_revoked:
            if message := channel.take_message(subscriber):
                await self._socket.send_text(message.decode())
            else:
                subscriber.wakeup.clear()
                await subscriber.wakeup.wait()
        raise WebSocketDisconnect(CLOSE_REVOKED)

    async def _receive_calls(self, tasks: asyncio.TaskGroup) -> None:
        while True:
            match await self._receive_message():
                case p.CallEnvelope(call_id, call):
                    self._running_ids.add(call_id)
                    tasks.create_task(self._answer_call(call_id, call), eager_start=True)
                case p.Cancel(call_id):
                    self._running_ids.discard(call_id)
                case _:
                    self._subscriber.send_reply({"type": "pong"})
            await asyncio.sleep(0)  # a page that sends without pause must not starve the others

    async def _answer_call(self, call_id: str, encoded_call: msgspec.Raw) -> None:
        reply: dict[str, object] = {"type": "reply", "id": call_id}
        progress_listener.set(None)
        try:
            self._check_rate()
            self._table.require_valid_link(self._subscriber)
            result = await self._handle_call(self._subscriber.actor, call_id, _decode_call(encoded_call))
            reply["result"] = await self._run_in_thread(call_id, result) if callable(result) else result
        except RollNeeded as needed:
            reply |= {"error": str(needed), "missing": {"field": needed.field, "question": needed.message}}
        except Refused as refusal:
            reply["error"] = str(refusal)
        except CallCancelled:
            return
        except Exception:
            logging.exception("Call %r failed", bytes(encoded_call)[:200])
            reply["error"] = tr("combatlog failed on this request. The terminal shows the details.")
        finally:
            self._running_ids.discard(call_id)
        self._subscriber.send_reply(reply)

    async def _run_in_thread(self, call_id: str, compute: Callable[[], object]) -> object:
        loop = asyncio.get_running_loop()

        def forward_progress(label: str, done: int, total: int | None) -> None:
            if call_id not in self._running_ids:
                raise CallCancelled
            progress = {"type": "progress", "id": call_id, "share": done / (total or done or 1)}
            loop.call_soon_threadsafe(self._subscriber.send_reply, progress)

        progress_listener.set(forward_progress)
        return await asyncio.to_thread(compute)

    def _check_rate(self) -> None:
        now = time.monotonic()
        self._allowance = min(MAX_BURST, self._allowance + (now - self._allowance_time) * MESSAGES_PER_SECOND)
        self._allowance_time = now
        if self._subscriber.actor != GM and self._allowance < 1:
            raise Refused(tr("This page is sending requests too quickly. Wait a moment."))
        self._allowance -= 1


def _decode_call(encoded_call: msgspec.Raw) -> p.Call:
    try:
        call: p.Call = msgspec.json.decode(encoded_call, type=p.Call)
    except (msgspec.DecodeError, RecursionError) as error:
        raise Refused(tr("The request is not valid: {cause}", cause=error)) from None
    return call
