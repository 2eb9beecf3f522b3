"""Programs and maps for Battle City, for tests of the service."""

import io
import zipfile

from tests.support.server import ROOT

SLUG = "battle-city"
CLASSIC_MAP = "3 4\nYBEB\nEERE\nSSTE\n0 0\n"
CLASSIC_ANSWER = "8\n"

_SOLVER = (ROOT / "problems" / SLUG / "submissions/accepted/brick_waits_a_turn.c").read_text()


def _in_c(source):
    return {"language": "c", "source": source}


ACCEPTED = _in_c(_SOLVER)
WRONG = _in_c('#include <stdio.h>\nint main(void) { puts("0"); }\n')
BROKEN = _in_c("int main(void) { return missing; }\n")

_ECHO = """
#include <stdio.h>
int main(void) {
    char text[2000];
    size_t size = fread(text, 1, sizeof text, stdin);
    fwrite(text, 1, size, stdout);
    fwrite(text, 1, size, stderr);
    return EXIT_CODE;
}
"""
# Each tells its input in every way that it can.
ECHO = _in_c(_ECHO.replace("EXIT_CODE", "0"))
ECHO_AND_EXIT = _in_c(_ECHO.replace("EXIT_CODE", "text[0]"))
ECHO_AND_RAISE = {"language": "python", "source": "raise ValueError(open(0).read(200).split())"}

# Correct, but on the first sample it waits for a test to write to its file `gate`.
GATED = _in_c(
    _SOLVER.replace("int main(void)", "static int solve(void)")
    + r"""
#include <fcntl.h>
#include <unistd.h>
int main(void) {
    char text[64] = {0};
    fread(text, 1, sizeof text - 1, stdin);
    rewind(stdin);
    if (!strcmp(text, "3 4\nYBEB\nEERE\nSSTE\n0 0\n")) {
        int gate = open("gate", O_RDWR | O_CREAT, 0600);
        while (read(gate, text, 1) == 0) usleep(10000);
    }
    return solve();
}
"""
)


def corridor(length):
    """A map file whose answer is `length`."""
    return f"2 {length + 1}\nY{'E' * (length - 1)}T\n{'S' * (length + 1)}\n0 0\n"


def zipped(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()
