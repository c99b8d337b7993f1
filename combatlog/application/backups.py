"""Verify and back up a log in the background, while a front end has it open."""

from collections.abc import Callable
from contextlib import suppress
from contextvars import Context
from threading import Event, Thread
from typing import Self

from combatlog.errors import Refused, UnreadableLog
from combatlog.i18n import language, tr
from combatlog.storage.backups import list_automatic_backups, update_automatic_backups
from combatlog.storage.integrity import require_intact_log

BACKUP_INTERVAL = 600.0  # seconds


class BackupMonitor:
    """Backs up `log` on entry, at each interval and on exit. `on_damage` is called once, from the monitor's thread."""

    def __init__(self, log: str, on_damage: Callable[[Refused], object] = lambda _: None) -> None:
        self.damage: Refused | None = None
        self._log, self._on_damage, self._stopping = log, on_damage, Event()
        self._thread = Thread(target=self._run_checks, args=(language.get(),), daemon=True, context=Context())

    def __enter__(self) -> Self:
        self._thread.start()
        return self

    def __exit__(self, _type: object, error: BaseException | None, _traceback: object) -> None:
        self._stopping.set()
        self._thread.join()
        if isinstance(error, UnreadableLog):  # the front end read the damaged record itself
            self._add_backup_hint(error)

    def _add_backup_hint(self, damage: UnreadableLog) -> None:
        for backup in list_automatic_backups(self._log)[-1:]:
            damage.hint += " " + tr("The latest backup is {path}: see `combatlog restore`.", path=backup)

    def _run_checks(self, language_code: str) -> None:
        language.set(language_code)
        self._check_log(always_verify=True)
        while not self.damage:
            is_last = self._stopping.wait(BACKUP_INTERVAL)
            self._check_log(always_verify=False)
            if is_last:
                break

    def _check_log(self, *, always_verify: bool) -> None:
        is_verified = False
        with suppress(Refused):
            try:
                is_verified = update_automatic_backups(self._log)
            except Refused:  # the log may be damaged, or only the backup directory may be unwritable
                always_verify = True
            try:
                if always_verify and not is_verified:
                    require_intact_log(self._log)
            except UnreadableLog as damage:
                self._add_backup_hint(damage)
                self.damage = damage
                self._on_damage(damage)
