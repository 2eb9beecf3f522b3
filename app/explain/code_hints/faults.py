"""The kinds of crash, in words that fit every language. A value is the hint's code."""

from enum import StrEnum

from app.domain.hints import Hint
from app.domain.wording import say


class Fault(StrEnum):
    INDEX = "index-out-of-range"
    EMPTY_CONTAINER = "empty-container"
    MISSING_KEY = "missing-key"
    NULL = "null-value"
    BAD_ADDRESS = "invalid-memory-access"
    BAD_FREE = "freed-memory"
    DIVISION = "division-by-zero"
    RECURSION = "deep-recursion"
    RECURSION_LIMIT = "recursion-limit"
    LARGE_LOCAL = "large-local-array"
    INPUT_FORM = "input-format"
    INPUT_END = "input-past-end"
    MISSING_MODULE = "missing-module"
    UNDEFINED_NAME = "undefined-name"
    PYTHON2_NAME = "python2-name"
    ASSERTION = "failed-assertion"
    FILE = "freopen"
    OTHER = "crash"

    def hint(self, line: int | None, detail: str = "") -> Hint:
        return Hint(self.value, WORDINGS[self], line, detail)


WORDINGS = {
    Fault.INDEX: say(
        "An index is outside its array or string here. "
        "Check the index before using it, and check that the array is large enough."
    ),
    Fault.EMPTY_CONTAINER: say(
        "The program takes an element from an empty queue, stack or list here. "
        "Check first that it is not empty."
    ),
    Fault.MISSING_KEY: say("The program looks up a key that is not in the dictionary or set."),
    Fault.NULL: say(
        "The program uses a value that is not there (null, None or undefined). "
        "Check where it should have been created or returned."
    ),
    Fault.BAD_ADDRESS: say(
        "The program uses memory that is not its own here. Look for an index far out of range, "
        "an empty container, a pointer that was never set, or a missing & in scanf."
    ),
    Fault.BAD_FREE: say(
        "The program uses or frees memory that is no longer, or never was, allocated to it. "
        "Look for a second free, a pop from an empty container, or a pointer kept too long."
    ),
    Fault.DIVISION: say("The program divides by zero, or takes a remainder by zero, here."),
    Fault.RECURSION: say(
        "The recursion never ends or goes too deep, so the stack overflows. "
        "Check when it stops, and that it cannot come back to the same state again and again."
    ),
    Fault.RECURSION_LIMIT: say(
        "The recursion went deeper than Python allows. Check that it always stops; "
        "if it really needs this depth, call sys.setrecursionlimit or use a loop."
    ),
    Fault.LARGE_LOCAL: say(
        "The local arrays of this function are larger than the memory limit. Make them smaller."
    ),
    Fault.INPUT_FORM: say(
        "The text that the program read does not have the form that it expects here. "
        "Compare the way it reads with the input format, line by line."
    ),
    Fault.INPUT_END: say(
        "The program tries to read more when nothing is left. "
        "Check how much it reads each time, and that it stops where the input ends."
    ),
    Fault.MISSING_MODULE: say(
        "The judge does not have this module. "
        "Check its spelling, and use only the standard library."
    ),
    Fault.UNDEFINED_NAME: say(
        "A name is used here before it has a value. "
        "Check its spelling, and where it is assigned or imported."
    ),
    Fault.PYTHON2_NAME: say(
        "raw_input and xrange are from Python 2, and the judge runs Python 3. Use input and range."
    ),
    Fault.ASSERTION: say("The condition of this assert is false on this input."),
    Fault.FILE: say(
        "The program opens a file here, but the judge uses only standard input and standard "
        "output. Remove the file handling before you submit."
    ),
    Fault.OTHER: say(
        "The program stops with an error on this input. The report says what went wrong."
    ),
}
