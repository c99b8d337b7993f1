"""Runs playouts in batches, over every core when there are enough of them."""

import time
from collections import deque
from collections.abc import Generator, Iterator, Sequence
from contextlib import closing
lazy from concurrent.futures import Future

from combatlog.progress import report_progress
from combatlog.simulation.jobs import Job, JobRunner, Totals
from combatlog.workers import count_spare_cores, start_workers

BATCH_SECONDS = 0.05
WORKER_START_SECONDS = 0.8  # work that is shorter than this, at the pace of the first batch, stays in one process
FIRST_BATCH_SIZE = 5


class BatchQueue:
    """The playouts that are left. A batch takes about BATCH_SECONDS, at the pace of the last one in this process."""

    def __init__(self, jobs: Sequence[Job], playout_count: int) -> None:
        self._runner = JobRunner(jobs)
        self.ranges = deque((job_index, range(playout_count)) for job_index in range(len(jobs)))
        self.playout_seconds = BATCH_SECONDS / FIRST_BATCH_SIZE

    def take_batch(self, end_index: int) -> tuple[int, range]:
        """Take a batch from the first (0) or the last (-1) job, so that processes keep to different jobs."""
        (job_index, indexes), size = self.ranges[end_index], max(1, round(BATCH_SECONDS / self.playout_seconds))
        self.ranges[end_index] = job_index, indexes[size:]
        if not indexes[size:]:
            del self.ranges[end_index]
        return job_index, indexes[:size]

    def run_batch(self) -> tuple[int, Totals]:
        (job_index, indexes), start_time = self.take_batch(-1), time.perf_counter()
        totals = self._runner.run_batch(job_index, indexes)
        # A job that is already decided takes no time, so the size of a batch at most doubles.
        self.playout_seconds = max((time.perf_counter() - start_time) / len(indexes), self.playout_seconds / 2)
        return job_index, totals


def run_jobs(jobs: Sequence[Job], playout_count: int, label: str) -> list[Totals]:
    """Return the totals of `playout_count` playouts of each job. The progress listener may raise, to cancel."""
    totals, done_count, total_count = [Totals() for _ in jobs], 0, len(jobs) * playout_count
    with closing(_generate_batch_totals(jobs, playout_count)) as batches:  # closing it kills the workers
        for job_index, batch_totals in batches:
            totals[job_index].add_totals(batch_totals)
            done_count += batch_totals.playout_count
            report_progress(label, done_count, total_count)
    return totals


def _generate_batch_totals(jobs: Sequence[Job], playout_count: int) -> Generator[tuple[int, Totals]]:
    # This process runs batches too, so it needs one worker fewer than there are cores.
    queue, worker_count = BatchQueue(jobs, playout_count), count_spare_cores()
    while queue.ranges:
        yield queue.run_batch()
        seconds_left = queue.playout_seconds * sum(len(indexes) for _, indexes in queue.ranges)
        if worker_count and seconds_left > WORKER_START_SECONDS:
            yield from _share_with_workers(jobs, queue, worker_count)


def _share_with_workers(jobs: Sequence[Job], queue: BatchQueue, worker_count: int) -> Iterator[tuple[int, Totals]]:
    pending: dict[Future[Totals], int] = {}
    with start_workers(JobRunner(jobs).run_batch, worker_count) as submit_batch:
        while queue.ranges or pending:
            while queue.ranges and len(pending) < 3 * worker_count:
                job_index, indexes = queue.take_batch(0)
                pending[submit_batch(job_index, indexes)] = job_index
            if queue.ranges:
                yield queue.run_batch()
            for future in [future for future in pending if future.done() or not queue.ranges]:
                yield pending.pop(future), future.result()
