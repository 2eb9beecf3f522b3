// Clears a table of 100 MB, far larger than any map.
#include <cstdio>
#include <cstring>
#include <queue>
using namespace std;

const int INF = 0x3f3f3f3f;
const int DR[] = {-1, 1, 0, 0}, DC[] = {0, 0, -1, 1};
int rows, cols;
char grid[305][305];
int best[5005][5005];

void relaxFrom(int startR, int startC) {
    memset(best, 0x3f, sizeof best);
    queue<pair<int, int>> pending;
    best[startR][startC] = 0;
    pending.push({startR, startC});
    while (!pending.empty()) {
        pair<int, int> now = pending.front();
        pending.pop();
        for (int d = 0; d < 4; d++) {
            int r = now.first + DR[d], c = now.second + DC[d];
            if (r < 0 || r >= rows || c < 0 || c >= cols) continue;
            if (grid[r][c] == 'S' || grid[r][c] == 'R') continue;
            int turns = best[now.first][now.second] + (grid[r][c] == 'B' ? 2 : 1);
            if (turns < best[r][c]) {
                best[r][c] = turns;
                pending.push({r, c});
            }
        }
    }
}

int main() {
    while (scanf("%d %d", &rows, &cols) == 2 && rows != 0) {
        int startR = 0, startC = 0, targetR = 0, targetC = 0;
        for (int r = 0; r < rows; r++) {
            scanf("%s", grid[r]);
            for (int c = 0; c < cols; c++) {
                if (grid[r][c] == 'Y') startR = r, startC = c;
                if (grid[r][c] == 'T') targetR = r, targetC = c;
            }
        }
        relaxFrom(startR, startC);
        printf("%d\n", best[targetR][targetC] == INF ? -1 : best[targetR][targetC]);
    }
    return 0;
}
