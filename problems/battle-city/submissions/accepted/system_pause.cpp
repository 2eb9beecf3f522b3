// Ends with system("pause"), which is harmless.
#include <algorithm>
#include <cstdlib>
#include <iostream>
#include <queue>
using namespace std;

const int INF = 1000000000;
const int DR[] = {-1, 1, 0, 0}, DC[] = {0, 0, -1, 1};
int rows, cols;
char grid[305][305];
int best[305][305];

struct State {
    int r, c, turns;
    bool operator<(const State &other) const { return turns > other.turns; }
};

int fewestTurns(int startR, int startC) {
    for (int r = 0; r < 305; r++) fill(best[r], best[r] + 305, INF);
    priority_queue<State> pending;
    best[startR][startC] = 0;
    pending.push({startR, startC, 0});
    while (!pending.empty()) {
        State now = pending.top();
        pending.pop();
        if (grid[now.r][now.c] == 'T') return now.turns;
        for (int d = 0; d < 4; d++) {
            int r = now.r + DR[d], c = now.c + DC[d];
            if (r < 0 || r >= rows || c < 0 || c >= cols) continue;
            if (grid[r][c] == 'S' || grid[r][c] == 'R') continue;
            int turns = now.turns + (grid[r][c] == 'B' ? 2 : 1);
            if (turns < best[r][c]) {
                best[r][c] = turns;
                pending.push({r, c, turns});
            }
        }
    }
    return -1;
}

int main() {
    while (cin >> rows >> cols && rows != 0) {
        int startR = 0, startC = 0;
        for (int r = 0; r < rows; r++)
            for (int c = 0; c < cols; c++) {
                cin >> grid[r][c];
                if (grid[r][c] == 'Y') startR = r, startC = c;
            }
        cout << fewestTurns(startR, startC) << endl;
    }
    system("pause");
    return 0;
}
