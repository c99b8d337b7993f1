"""Kill a writing process at random moments: `python -m benchmarks.crash_recovery [KILL_COUNT]`.

After each kill the log must verify and hold every answered line, and any other write must be complete or absent.
"""

import json
import shutil
import subprocess
import sys
import time
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from benchmarks.campaign import generate_log
from combatlog.application.session import Session
from combatlog.storage.integrity import RecordReader, verify_records
from tests.chat.factories import generate_chat_html

COMMAND = [sys.executable, "-m", "combatlog"]


class CrashTrial:
    def __init__(self, directory: Path, seed: int = 0) -> None:
        self.directory, self.random = directory, Random(seed)
        self.log, self.base, self.chat = directory / "played", directory / "base", directory / "chat.html"
        self.counts: Counter[str] = Counter()
        generate_log(self.base, "frontline", 150)
        self.chat.write_text(generate_chat_html(600), encoding="utf-8")
        with Session.open(self.base) as session:
            self._base_version = session.view.timeline.version
        self._imports: dict[bool, tuple[float, int]] = {}

    def kill_during_lines(self) -> None:
        self._kill_during_script(
            [self.random.choice(("heal Aki 1", "roll 2d6", f"note {number}")) for number in range(400)]
        )

    def kill_during_corrections(self) -> None:
        with Session.open(self.base) as session:
            join_number = next(each.number for each in session.view.get_actions() if each.text.startswith("pc Aki"))
        self._kill_during_script(
            [
                f"amend #{join_number} pc Aki hp={60 + number} mp=4 lp=999 strength=4 agility=3 intellect=4 spirit=3"
                for number in range(400)
            ]
        )

    def kill_during_import_to_new_log(self) -> None:
        self._kill_during_import(existing=False)

    def kill_during_import_to_existing_log(self) -> None:
        self._kill_during_import(existing=True)

    def _kill_during_script(self, lines: list[str]) -> None:
        self._clear_directory()
        shutil.copy(self.base, self.log)
        script = self.directory / "lines"
        script.write_text("\n".join(lines) + "\n", encoding="utf-8")
        command = [*COMMAND, "play", str(self.log), "--json"]
        with (
            script.open() as script_file,
            subprocess.Popen(command, stdin=script_file, stdout=subprocess.PIPE) as writer,
        ):
            assert writer.stdout
            first = writer.stdout.readline()  # a kill during start-up would prove nothing
            self._kill_writer(writer, self.random.uniform(0, 0.08))
            responses = (first + writer.stdout.read()).split(b"\n")[:-1]
        assert responses and all(json.loads(response)["ok"] for response in responses), responses[-1:]
        self._count_verified_records()
        steps = [link.record.step for link in RecordReader(str(self.log))][self._base_version :]
        written = [getattr(step, "action", step).text for step in steps]  # type: ignore[union-attr]
        assert written in (lines[: len(responses)], lines[: len(responses) + 1]), "an answered line was lost"
        self.counts["answered lines"] += len(responses)
        self._append_note()

    def _kill_during_import(self, *, existing: bool) -> None:
        if existing not in self._imports:
            with self._start_import(existing) as writer:
                start_time = time.monotonic()
                assert writer.wait() == 0
            self._imports[existing] = time.monotonic() - start_time, self._count_verified_records()
        seconds, record_count = self._imports[existing]
        with self._start_import(existing) as writer:
            if self.random.random() < 0.5:  # the write is a small part of an import, so half of the kills aim at it
                self._wait_for_write(writer)
                seconds = 0.004
            self._kill_writer(writer, self.random.uniform(0, seconds))
        if self.log.exists():
            assert self._count_verified_records() in (record_count, 1 if existing else record_count), (
                "an import was half written"
            )
            self._append_note()

    def _start_import(self, existing: bool) -> subprocess.Popen[bytes]:
        self._clear_directory()
        if existing:
            Session.create(self.log, "freeform").close()
        return subprocess.Popen([*COMMAND, "import", self.log, self.chat], stdout=subprocess.DEVNULL)

    def _wait_for_write(self, writer: subprocess.Popen[bytes]) -> None:
        while writer.poll() is None and not self._is_writing():
            time.sleep(0.0002)

    def _is_writing(self) -> bool:
        return any(path.name.endswith("-journal") for path in self.directory.iterdir())

    def _kill_writer(self, writer: subprocess.Popen[bytes], delay: float) -> None:
        time.sleep(delay)
        writer.kill()
        self.counts["killed"] += writer.wait() != 0
        self.counts["inside a commit"] += self._is_writing()

    def _count_verified_records(self) -> int:
        verdict = verify_records(RecordReader(str(self.log)))
        assert verdict.intact, verdict.problem
        return verdict.records

    def _append_note(self) -> None:
        with Session.open(self.log) as session:
            session.execute_line("note after the kill")

    def _clear_directory(self) -> None:
        for path in {*self.directory.iterdir()} - {self.base, self.chat}:
            path.unlink()


SCENARIOS: tuple[Callable[[CrashTrial], None], ...] = (
    CrashTrial.kill_during_lines,
    CrashTrial.kill_during_corrections,
    CrashTrial.kill_during_import_to_new_log,
    CrashTrial.kill_during_import_to_existing_log,
)

if __name__ == "__main__":
    with TemporaryDirectory() as directory:
        trial, attempt = CrashTrial(Path(directory)), 0
        while trial.counts["killed"] < int(sys.argv[1] if sys.argv[1:] else 500):
            SCENARIOS[(attempt := attempt + 1) % len(SCENARIOS)](trial)
        print(", ".join(f"{name}: {count}" for name, count in trial.counts.items()), "- none lost, none half written")
