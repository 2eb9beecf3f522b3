"""Checkers in other judges' conventions, for the problem of adding two numbers.

Each accepts the sum with either sign.
"""

import json

from tests.support.packages import modern

# Our own stand-in for testlib.h: the same arguments, exit codes and first words.
HEADER = r"""#include <stdio.h>
#include <stdlib.h>
struct Ending { int code; const char *words; };
static const Ending _ok = {0, "ok"}, _wa = {1, "wrong answer"}, _fail = {3, "FAIL"};
static const Ending _pe = {2, "wrong output format"};
static void quit(Ending ending, const char *why) {
    fprintf(stderr, "%s %s\n", ending.words, why);
    exit(ending.code);
}
struct Stream {
    FILE *file;
    Ending on_fault;
    int readInt() {
        int number;
        if (fscanf(file, "%d", &number) != 1) quit(on_fault, "no number");
        return number;
    }
};
static Stream inf = {0, _fail}, ouf = {0, _pe}, ans = {0, _fail};
static void registerValidation() { inf.file = stdin; }
static void registerTestlibCmd(int argc, char **argv) {
    if (argc != 4) quit(_fail, "three arguments");
    inf.file = fopen(argv[1], "r"), ouf.file = fopen(argv[2], "r"), ans.file = fopen(argv[3], "r");
}
"""
TESTLIB_CHECKER = """#include "testlib.h"
int main(int argc, char **argv) {
    registerTestlibCmd(argc, argv);
    int wanted = ans.readInt();
    if (wanted != inf.readInt() + inf.readInt()) quit(_fail, "the answer file is wrong");
    if (abs(ouf.readInt()) != wanted) quit(_wa, "the secret sum differs");
    quit(_ok, "either sign");
}
"""
TESTLIB_VALIDATOR = """#include <testlib.h>
int main() {
    registerValidation();
    for (int i = 0; i < 2; i++) {
        int number = inf.readInt();
        if (number < 0 || number > 99) quit(_fail, "out of range");
    }
    if (getchar() != '\\n' || getchar() != EOF) quit(_fail, "more follows");
}
"""
HUSTOJ_CHECKER = (
    "import sys\nwanted, got = (open(path).read().strip() for path in sys.argv[2:])\n"
    "sys.exit(got.lstrip('-') != wanted)\n"
)
# Asks for the sum, and leaves the reply for a checker.
INTERACTOR = (
    "import sys\nprint(open(sys.argv[1]).read().strip(), flush=True)\n"
    "reply = sys.stdin.readline()\nopen(sys.argv[2], 'w').write(reply)\n"
    "sys.exit(0 if reply.strip().lstrip('-').isdigit() else 2)\n"
)
NEGATED_SUM = "a, b = map(int, input().split())\nprint(-a - b)\n"


def with_conventions(programs, yaml=""):
    """A package. `programs` holds (convention, files) by path."""
    files = {
        f"{path}/{name}": text for path, (_, own) in programs.items() for name, text in own.items()
    }
    supplement = {"conventions": {path: name for path, (name, _) in programs.items()}}
    return modern(files | {"gridjudge.json": json.dumps(supplement)}, yaml)
