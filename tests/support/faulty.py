"""Wrong programs for Battle City, each made by changing the accepted one in C."""

from itertools import product

from tests.support.programs import ACCEPTED

_PRINT = r'printf("%d\n", fewest_turns(start_r, start_c));'


def changed(old, new):
    assert old in ACCEPTED["source"]
    headers = "#include <stdlib.h>\n#include <time.h>\n"
    return {"language": "c", "source": headers + ACCEPTED["source"].replace(old, new)}


def ending_each_map_with(code):
    """In `code`, `answer` is right, and `earlier_rows` is the height of the map before or 0."""
    return changed(
        _PRINT,
        f"static int earlier_rows; int answer = fewest_turns(start_r, start_c); {code} "
        "earlier_rows = rows;",
    )


def wrong_when(condition):
    return ending_each_map_with(rf'printf("%d\n", {condition} ? answer + 7 : answer);')


def stuck_when(condition):
    return ending_each_map_with(
        rf'for (volatile int n = 0; {condition};) n++; printf("%d\n", answer);'
    )


BRICKS_COST_ONE = changed("if (grid[now.r][now.c] == 'B')", "if (0)")
RIVERS_CROSSED = changed("grid[r][c] == 'E' ||", "grid[r][c] == 'E' || grid[r][c] == 'R' ||")
PRINTS_THE_CLOCK = ending_each_map_with(
    r'struct timespec t; timespec_get(&t, TIME_UTC); printf("%d.%ld\n", answer, t.tv_nsec);'
)


def two_by_two_maps():
    """Every one that there is."""
    return [
        f"2 2\n{a}{b}\n{c}{d}\n"
        for a, b, c, d in product("YTEBSR", repeat=4)
        if (a, b, c, d).count("Y") == (a, b, c, d).count("T") == 1
    ]
