#include <stdio.h>
#include <string.h>

int min(int x, int y) { return x < y ? x : y; }

int edits(const char *a, const char *b) {
    if (!*a || !*b) return strlen(a) + strlen(b);
    if (*a == *b) return edits(a + 1, b + 1);
    return 1 + min(edits(a + 1, b + 1), min(edits(a + 1, b), edits(a, b + 1)));
}

int main(void) {
    char a[201], b[201];
    scanf("%s %s", a, b);
    printf("%d\n", edits(a, b));
    return 0;
}
