"""Lets a judging stop between two runs, and go on later in any process."""

import json
from dataclasses import asdict, dataclass, field

from pydantic import TypeAdapter, ValidationError

from app.judge.results import CaseResult
from app.judge.validating import Ruling
from app.sandbox import StopReason


@dataclass(frozen=True)
class JudgedCase:
    result: CaseResult
    ruling: Ruling


@dataclass
class Checkpoint:
    """All that a judging has found out so far."""

    # By case id, in running order.
    cases: dict[int, JudgedCase] = field(default_factory=dict)
    # By the id of a case that has no ruling yet: the limit that each of its runs has passed.
    doubts: dict[int, list[StopReason]] = field(default_factory=dict)
    # The limit of each rerun that changed nothing.
    vain_reruns: list[StopReason] = field(default_factory=list)
    validator_cpu_ms: int = 0
    # How long its runs have held a slot.
    seconds: float = 0
    compile_output: str = ""
    # Of its build, in the store of the worker that paused it.
    build_key: str = ""

    def dumps(self) -> str:
        return json.dumps(asdict(self))

    @staticmethod
    def loads(text: str | None) -> "Checkpoint":
        """One that another version wrote in another shape counts as empty."""
        try:
            return _CHECKPOINT.validate_python(json.loads(text)) if text else Checkpoint()
        except ValidationError:
            return Checkpoint()


_CHECKPOINT = TypeAdapter(Checkpoint)


class Turn:
    """A judging's time in a slot. This one never ends; a subclass raises from `begin_run`."""

    def __init__(self, checkpoint: Checkpoint | None = None) -> None:
        self.checkpoint = checkpoint or Checkpoint()

    def begin_run(self) -> bool:
        """True for a probe: a run with a lower CPU limit, which counts only if that is enough."""
        return False

    def note_timeout(self) -> None:
        """The last run, probe or not, ran out of time."""
