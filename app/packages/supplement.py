"""gridjudge.json: what a problem has here that the format cannot say. Other tools ignore it."""

from typing import Annotated, Any

from pydantic import Field, ValidationError

from app.domain.cases import Visibility
from app.domain.limits import MIB, Limits
from app.judge.rules import Convention
from app.packages import bounds
from app.packages.files import File, Files, Spool, read_small
from app.packages.yaml_files import Keys, first_fault

SUPPLEMENT_FILE = "gridjudge.json"
MAX_BYTES = 4 * MIB


class OwnLimits(Keys):
    time_ms: int | None = Field(default=None, ge=bounds.MIN_TIME_MS, le=bounds.MAX_TIME_MS)
    memory_mb: int | None = Field(default=None, ge=bounds.MIN_MEMORY_MB, le=bounds.MAX_MEMORY_MB)
    output_kb: int | None = Field(default=None, ge=1, le=bounds.MAX_OUTPUT_KB)

    @classmethod
    def of(cls, limits: Limits) -> "OwnLimits":
        return cls(time_ms=limits.time_ms, memory_mb=limits.memory_mb, output_kb=limits.output_kb)


class CaseLabel(Keys):
    name: Annotated[str, Field(min_length=1, max_length=bounds.MAX_PATH_LENGTH)]
    visibility: Visibility


class RaisedLimit(Keys):
    own: int | None = None
    written: int


class Supplement(Keys):
    # Whether each case is worth the same, as in a problem that came without a package.
    equal_shares: bool = False
    limits: OwnLimits = OwnLimits()
    # What an export wrote in the format's own files. A limit that was edited there since then wins.
    written_limits: OwnLimits | None = None
    # The points that count as 100, where the package sets no bound.
    full_score: float | None = None
    # Whether legacy groups are scored in DOMjudge's way.
    domjudge_scoring: bool = False
    # Whether an accepted example met the time limit only under PyPy.
    needs_pypy: bool = False
    titles: dict[str, str] = Field(default_factory=dict)
    # By path below data/.
    cases: dict[str, CaseLabel] = Field(default_factory=dict)
    # Our language ids, for programs whose file names do not tell. By path.
    languages: dict[str, str] = Field(default_factory=dict)
    # For validators that do not follow Kattis's convention. By path.
    conventions: dict[str, Convention] = Field(default_factory=dict)
    # Whether new tests go through the input validators before they are stored.
    checks_inputs: bool = False
    # For other tools, an export adds some files (path: SHA-256) and moves some (new: old path).
    added: dict[str, str] = Field(default_factory=dict)
    moved: dict[str, str] = Field(default_factory=dict)
    # Stored answers that stand in for an accepted program count towards limits.code.
    raised_code: RaisedLimit | None = None

    def but(self, **changes: Any) -> "Supplement":
        return self.model_copy(update=changes)

    def as_files(self, spool: Spool) -> dict[str, File]:
        text = self.model_dump_json(indent=1, exclude_defaults=True)
        return {SUPPLEMENT_FILE: spool.add_text(text + "\n")}


def read_supplement(files: Files) -> Supplement:
    if SUPPLEMENT_FILE not in files:
        return Supplement()
    try:
        return Supplement.model_validate_json(read_small(files, SUPPLEMENT_FILE, MAX_BYTES))
    except ValidationError as error:
        raise first_fault(error, SUPPLEMENT_FILE) from error
