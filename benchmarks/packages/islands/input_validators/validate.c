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
    int rows = number(1, 50, ' '), columns = number(1, 50, '\n');
    while (rows--) {
        for (int i = 0; i < columns; i++) {
            int cell = getchar();
            require(cell == '#' || cell == '.', "land or water");
        }
        require(getchar() == '\n', "the end of the row");
    }
    require(getchar() == EOF, "the end");
    return 42;
}
