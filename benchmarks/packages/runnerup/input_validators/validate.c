#include <stdio.h>
#include <stdlib.h>

static void require(int holds, const char *what) {
    if (!holds) {
        fprintf(stderr, "expected %s\n", what);
        exit(43);
    }
}

static int number(int low, int high, char after) {
    long long value = 0;
    int digits = 0, c;
    while ((c = getchar()) >= '0' && c <= '9') {
        require(digits++ == 0 || value > 0, "no leading zero");
        value = value * 10 + c - '0';
        require(value <= high, "a smaller number");
    }
    require(digits > 0 && value >= low, "a number in range");
    require(c == after, "another separator");
    return (int)value;
}

int main(void) {
    int rounds = 0, n;
    while ((n = number(0, 100, '\n')) > 0) {
        rounds++;
        while (n--) number(0, 1000000, n ? ' ' : '\n');
    }
    require(rounds >= 1 && rounds <= 50, "1 to 50 rounds");
    require(getchar() == EOF, "the end");
    return 42;
}
