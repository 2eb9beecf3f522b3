"""The example problem of docs/grid-problems.md, and programs for it."""

import re

from tests.support.server import ROOT

FILE = re.compile(r"(?ms)^`(islands/\S+)` .*?^```\w+\n(.*?)^```$")
EIGHT_DIRECTIONS = r"""
#include <stdio.h>
char map[32][33];
int rows, cols;
int sink(int r, int c) {
    if (r < 0 || r >= rows || c < 0 || c >= cols || map[r][c] != '#') return 0;
    map[r][c] = '.';
    for (int d = 0; d < 9; d++) sink(r + d / 3 - 1, c + d % 3 - 1);
    return 1;
}
int main(void) {
    while (scanf("%d %d", &rows, &cols) == 2 && rows) {
        int islands = 0;
        for (int r = 0; r < rows; r++) scanf("%s", map[r]);
        for (int i = 0; i < rows * cols; i++) islands += sink(i / cols, i % cols);
        printf("%d\n", islands);
    }
}
"""
FOUR_DIRECTIONS = EIGHT_DIRECTIONS.replace("d = 0; d < 9; d++", "d = 1; d < 9; d += 2")


def write_islands(problems, changes=None):
    """As the guide prints it, but for `changes`, which are by path."""
    files = dict(FILE.findall((ROOT / "docs/grid-problems.md").read_text()))
    assert len(files) == 6
    for name, text in (files | (changes or {})).items():
        (problems / name).parent.mkdir(parents=True, exist_ok=True)
        (problems / name).write_text(text)
