#include <stdio.h>

char grid[52][53];

void sink(int r, int c) {
    if (grid[r][c] != '#') return;
    grid[r][c] = '.';
    for (int y = -1; y <= 1; y++)
        for (int x = -1; x <= 1; x++) sink(r + y, c + x);
}

int main(void) {
    int rows, columns, islands = 0;
    scanf("%d %d", &rows, &columns);
    for (int r = 1; r <= rows; r++) scanf("%s", grid[r] + 1);
    for (int r = 1; r <= rows; r++)
        for (int c = 1; c <= columns; c++)
            if (grid[r][c] == '#') {
                islands++;
                sink(r, c);
            }
    printf("%d\n", islands);
    return 0;
}
