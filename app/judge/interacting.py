"""Runs a submission against an interactive validator, each in its own sandbox.

The validator learns that the submission has ended only if it ended well. So whatever the
validator says about a submission that failed, it says about output from before the failure, and
no race between the two decides a verdict.
"""

import os
import select
import time
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, ExitStack, suppress
from io import FileIO

from app.domain.limits import KIB
from app.judge.package_programs import OpenPackageProgram
from app.sandbox import Pipes, Run, RunResult, open_pipe

# After a submission has failed, its validator gets this long to reject what it has read:
# while it is at work; and even while it sleeps, if it has closed its output as if to leave.
WORKING_SECONDS = 5
LEAVING_SECONDS = 2
# And this long to read what did not fit into the pipe.
FEEDING_SECONDS = 1


def interact(
    start_submission: Callable[[Pipes], AbstractContextManager[Run]],
    validator: OpenPackageProgram,
    arguments: Sequence[str],
    submission_wall_ms: int,
    ended_well: Callable[[RunResult], bool],
    is_content: Callable[[RunResult], bool],
) -> tuple[Run, RunResult]:
    """The submission's finished run, and the validator's result. One may be `interrupted`.

    `ended_well` is asked of the submission, and `is_content` of a validator that ends first.
    """
    with ExitStack() as stack:
        validator_in, to_validator = _pipe(stack)
        submission_in, to_submission = _pipe(stack)
        pipes = Pipes(validator_in.fileno(), to_submission.fileno(), relayed=False)
        theirs = stack.enter_context(validator.start(pipes, arguments, submission_wall_ms))
        to_submission.close()
        pipes = Pipes(submission_in.fileno(), to_validator.fileno(), relayed=True)
        ours = stack.enter_context(start_submission(pipes))

        if theirs.fileno() in _ready([ours, theirs], [], submission_wall_ms / 1000):
            said = theirs.wait()
            if not is_content(said):
                ours.stop()
            ours.wait()
            return ours, said
        result = ours.wait()
        ending = _Ending(theirs, to_validator, submission_in, result)
        if ended_well(result):
            ending.serve(theirs.limits.wall_ms / 1000, then_close=True)
        else:
            ending.hear_last_word()
        return ours, theirs.wait()


class _Ending:
    """Stands in for a submission that has ended, so that its validator never blocks on a pipe."""

    def __init__(self, validator: Run, feed: FileIO, drain: FileIO, result: RunResult) -> None:
        self._validator = validator
        self._feed = feed
        self._drain = drain
        self._unsent = memoryview(result.stdout)[result.relayed_bytes :]
        for end in (feed, drain):
            os.set_blocking(end.fileno(), False)

    def hear_last_word(self) -> None:
        self.serve(FEEDING_SECONDS, until=lambda: not self._unsent)
        self.serve(0.02)
        if self._drain.closed:
            self.serve(LEAVING_SECONDS)
        self._validator.stop(when_idle=True)
        self.serve(WORKING_SECONDS)
        self._validator.stop()

    def serve(
        self, seconds: float, *, then_close: bool = False, until: Callable[[], bool] = lambda: False
    ) -> None:
        """Returns early when the validator has ended."""
        deadline = time.monotonic() + seconds
        while (left := deadline - time.monotonic()) > 0 and not until():
            if then_close and not self._unsent:
                self._feed.close()
            readers: list[Run | FileIO] = [self._validator]
            readers += [] if self._drain.closed else [self._drain]
            if self._validator.fileno() in _ready(readers, [self._feed] * bool(self._unsent), left):
                return
            if self._unsent:
                with suppress(BlockingIOError):
                    self._unsent = self._unsent[os.write(self._feed.fileno(), self._unsent) :]
            if not self._drain.closed and self._drain.read(64 * KIB) == b"":
                self._drain.close()


def _pipe(stack: ExitStack) -> tuple[FileIO, FileIO]:
    reader, writer = open_pipe()
    return stack.enter_context(FileIO(reader, "r")), stack.enter_context(FileIO(writer, "w"))


def _ready(readers: Sequence[Run | FileIO], writers: Sequence[FileIO], seconds: float) -> set[int]:
    # Not `select`, which fails on a busy server's high descriptors.
    poller = select.poll()
    for reader in readers:
        poller.register(reader, select.POLLIN)
    for writer in writers:
        poller.register(writer, select.POLLOUT)
    return {descriptor for descriptor, _ in poller.poll(seconds * 1000)}
