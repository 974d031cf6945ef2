"""Marking on every core, with only a few submissions in memory at a time."""

import multiprocessing
import os
import signal
import threading
from concurrent.futures import FIRST_COMPLETED, Future, ProcessPoolExecutor, wait
from concurrent.futures.process import BrokenProcessPool
from pathlib import Path
from typing import NamedTuple

from unrolled.grading import GradingError
from unrolled.grading.assignment.model import Assignment
from unrolled.grading.limits import Limits
from unrolled.grading.marking.runner import mark
from unrolled.grading.marking.store import Results, key_of
from unrolled.grading.sandbox.bubblewrap import ENVIRONMENT, Sandbox
from unrolled.grading.submissions.notebook import Submission


class Paper(NamedTuple):
    """What one notebook is marked against."""

    assignment: Assignment
    edition: str  # the scheme's digest, which the whole class shares
    own: dict[str, dict[str, str]]  # the prompts and rubrics that are not the scheme's


class Workers:
    """A pool of processes that mark submissions and store the results."""

    def __init__(
        self,
        folder: Path,
        sandbox: Sandbox,
        limits: Limits,
        results: Results,
        jobs: int,
    ) -> None:
        self.sandbox = sandbox
        self.limits = limits
        self.results = results
        self.jobs = jobs
        self.pending: dict[str, Future[None]] = {}
        self.pool = ProcessPoolExecutor(
            jobs,
            multiprocessing.get_context("spawn"),
            initializer=_start_worker,
            initargs=(folder,),
        )

    def add(self, paper: Paper, submission: Submission) -> str:
        """Have it marked unless that is done already. Returns its result's key."""
        key = key_of(paper.assignment, submission)
        if key not in self.pending and not self.results.is_settled(key, self.limits):
            self.wait(leaving=self.jobs)
            settings = paper, self.sandbox, self.limits, self.results
            self.pending[key] = self.pool.submit(_work, key, submission, *settings)
        return key

    def tracebacks(self, paper: Paper, submission: Submission) -> dict[str, str]:
        """Why each question fails, for a master's author. It is never stored."""
        arguments = paper.assignment, submission.code, self.sandbox, self.limits
        return self.pool.submit(mark, *arguments, for_author=True).result().messages

    def wait(self, leaving: int = 0) -> None:
        """Wait until at most ``leaving`` submissions are still being marked."""
        while len(self.pending) > leaving:
            done, _ = wait(self.pending.values(), return_when=FIRST_COMPLETED)
            self.pending = {
                k: job for k, job in self.pending.items() if job not in done
            }
            try:
                for job in done:
                    job.result()
            except BrokenProcessPool:
                raise GradingError(
                    "A marking process was killed, perhaps for lack of memory. Run the "
                    "command again to resume, with a smaller --jobs."
                ) from None

    def close(self) -> None:
        """Stop at once. A sandbox ends with the worker that started it."""
        for worker in multiprocessing.active_children():
            worker.kill()
        self.pool.shutdown(cancel_futures=True)


def _start_worker(folder: Path) -> None:
    def end_with_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    threading.Thread(target=end_with_parent, daemon=True).start()
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent
    os.environ.update(ENVIRONMENT)
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)  # what a test prints is not progress
    os.chdir(folder)  # where the tests expect the assignment's files


def _work(
    key: str,
    submission: Submission,
    paper: Paper,
    sandbox: Sandbox,
    limits: Limits,
    results: Results,
) -> None:
    result = mark(
        paper.assignment,
        submission.code,
        sandbox,
        limits,
        places=submission.places,
        saved_total=submission.saved_total,
    )
    result.master = paper.edition
    result.questions = paper.own
    result.written = submission.written
    result.elsewhere = [passage._asdict() for passage in submission.elsewhere]
    results.store(key, result)
