// Takes neither 0 0 nor the end of the file for the end, and prints for ever.
#include <stdio.h>
#include <string.h>

struct State {
    int r, c, turns;
};

static const int DR[] = {-1, 1, 0, 0}, DC[] = {0, 0, -1, 1};
static int rows, cols;
static char grid[305][305], seen[305][305];
static struct State queue[2 * 305 * 305];

static int fewest_turns(int start_r, int start_c) {
    int head = 0, tail = 0;
    for (int r = 0; r < rows; r++) memset(seen[r], 0, cols);
    seen[start_r][start_c] = 1;
    queue[tail++] = (struct State){start_r, start_c, 0};
    while (head < tail) {
        struct State now = queue[head++];
        if (grid[now.r][now.c] == 'T') return now.turns;
        if (grid[now.r][now.c] == 'B') {
            grid[now.r][now.c] = 'E';
            queue[tail++] = (struct State){now.r, now.c, now.turns + 1};
            continue;
        }
        for (int d = 0; d < 4; d++) {
            int r = now.r + DR[d], c = now.c + DC[d];
            if (r < 0 || r >= rows || c < 0 || c >= cols) continue;
            if (seen[r][c] || !(grid[r][c] == 'E' || grid[r][c] == 'B' || grid[r][c] == 'T'))
                continue;
            seen[r][c] = 1;
            queue[tail++] = (struct State){r, c, now.turns + 1};
        }
    }
    return -1;
}

int main(void) {
    while (scanf("%d %d", &rows, &cols)) {
        int start_r = 0, start_c = 0;
        for (int r = 0; r < rows; r++) {
            scanf("%s", grid[r]);
            for (int c = 0; c < cols; c++)
                if (grid[r][c] == 'Y') start_r = r, start_c = c;
        }
        printf("%d\n", fewest_turns(start_r, start_c));
    }
    return 0;
}
