"""What a program does on an input, in a form that is the same in any language."""

import hashlib

from app.domain.verdicts import Verdict
from app.explain.inquiry import RUNAWAY
from app.explain.oracle import Trial, Value
from app.explain.subject import Subject
from app.judge.checking import TokenChecker, read_float

PASSED = "passed"
CRASHED, RAN_AWAY, PRINTED_NOTHING = "crashed", "ran-away", "printed-nothing"
# Unrelated mistakes share these.
MUTE = frozenset([CRASHED, RAN_AWAY, PRINTED_NOTHING])


def outcome_of(subject: Subject, trial: Trial[Value]) -> str:
    """One of the names above, or a hash of the wrong output. Groups store it: keep it stable."""
    if not trial.failed:
        return PASSED
    if trial.verdict is not Verdict.WA:
        return RAN_AWAY if trial.verdict in RUNAWAY else CRASHED
    if not trial.run.stdout.strip():
        return PRINTED_NOTHING
    return hashlib.sha256(_plain(subject, trial)).hexdigest()


def _plain(subject: Subject, trial: Trial[Value]) -> bytes:
    """The output without the differences that the problem overlooks."""
    output, rules = trial.run.stdout, subject.rules
    if rules.validators:
        return b" ".join(map(_rounded, output.split()))
    checker = TokenChecker.from_arguments(rules.validator_args_of(trial.answer.like_case))
    if checker.minds_spacing:
        return output
    tokens = (output if checker.case_sensitive else output.lower()).split()
    is_exact = checker.absolute_tolerance is None and checker.relative_tolerance is None
    return b" ".join(tokens if is_exact else map(_rounded, tokens))


def _rounded(token: bytes) -> bytes:
    number = read_float(token)
    # Adding zero drops the sign of -0.0.
    return token if number is None else b"%.6g" % (round(number, 4) + 0.0)
