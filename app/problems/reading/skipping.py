"""Which files of a zip are not meant as maps. Any other file must hold maps."""

import re

from app.domain.wording import Wording, say
from app.files.names import split_path

_ANSWER = r"(out|outputs?|ans|answers?|expected|答案|输出)"
_REASONS = (
    (
        re.compile(
            rf".*\.({_ANSWER}|a|sol)(\.txt)?|({_ANSWER}[-_ ]?\d*|\d+[-_ ]{_ANSWER})(\.txt)?"
        ),
        say("it is named like an answer file, and answers come from the reference solver"),
    ),
    (
        re.compile(r"(read[-_ ]?me([-_]\w\w)?|licen[cs]e|说明|說明)(\.[\w.-]*)?"),
        say("it is named like a README or other documentation"),
    ),
    (re.compile(r".*\.(c|cc|cpp|h|hpp|java|py|sh|bat)"), say("it is named like a program")),
    (re.compile(r".*(~|\.bak|\.swp)"), say("it is named like an editor's backup")),
)


def reason_to_skip(path: str) -> Wording | None:
    *_, name = split_path(path.lower()) or ("",)
    return next((reason for pattern, reason in _REASONS if pattern.fullmatch(name)), None)
