// Applies the three cuts once, before the search, and none within it.
#include <stdio.h>
#include <stdlib.h>

static const int DR[] = {0, 1, 0, -1}, DC[] = {1, 0, -1, 0};
static int rows, cols, steps, door_r, door_c;
static char grid[10][10];

static int walk(int row, int col, int left) {
    if (left == 0) return row == door_r && col == door_c;
    int escaped = 0;
    grid[row][col] = 'X';
    for (int d = 0; d < 4 && !escaped; d++) {
        int r = row + DR[d], c = col + DC[d];
        if (r >= 0 && r < rows && c >= 0 && c < cols && grid[r][c] != 'X')
            escaped = walk(r, c, left - 1);
    }
    grid[row][col] = '.';
    return escaped;
}

int main(void) {
    while (scanf("%d %d %d", &rows, &cols, &steps) == 3 && rows != 0) {
        int start_r = 0, start_c = 0, walls = 0;
        for (int r = 0; r < rows; r++) {
            scanf("%s", grid[r]);
            for (int c = 0; c < cols; c++) {
                if (grid[r][c] == 'S') start_r = r, start_c = c;
                if (grid[r][c] == 'D') door_r = r, door_c = c;
                if (grid[r][c] == 'X') walls++;
            }
        }
        int slack = steps - abs(start_r - door_r) - abs(start_c - door_c);
        int possible = slack >= 0 && slack % 2 == 0 && steps < rows * cols - walls;
        puts(possible && walk(start_r, start_c, steps) ? "YES" : "NO");
    }
    return 0;
}
