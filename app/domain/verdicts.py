"""The outcomes of judging."""

from enum import StrEnum


class Verdict(StrEnum):
    AC = "AC"
    WA = "WA"
    TLE = "TLE"
    MLE = "MLE"
    OLE = "OLE"
    RE = "RE"
    CE = "CE"
    JE = "JE"


# The folder under a problem's submissions/ that holds the programs expected to get each verdict.
EXAMPLE_FOLDERS = {
    "accepted": Verdict.AC,
    "wrong_answer": Verdict.WA,
    "time_limit_exceeded": Verdict.TLE,
    "memory_limit_exceeded": Verdict.MLE,
    "output_limit_exceeded": Verdict.OLE,
    "run_time_error": Verdict.RE,
    "compile_error": Verdict.CE,
}


# They tell nothing of a program's run. So an exam shows them, and they use no attempt.
NEVER_WITHHELD = (Verdict.CE, Verdict.JE)
