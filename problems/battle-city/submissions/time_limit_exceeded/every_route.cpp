// Tries every route by backtracking.
#include <iostream>
using namespace std;

const int DR[] = {-1, 1, 0, 0}, DC[] = {0, 0, -1, 1};
int rows, cols, best;
char grid[305][305];
bool onRoute[305][305];

void explore(int row, int col, int turns) {
    if (grid[row][col] == 'T') {
        if (best < 0 || turns < best) best = turns;
        return;
    }
    onRoute[row][col] = true;
    for (int d = 0; d < 4; d++) {
        int r = row + DR[d], c = col + DC[d];
        if (r < 0 || r >= rows || c < 0 || c >= cols) continue;
        if (onRoute[r][c] || grid[r][c] == 'S' || grid[r][c] == 'R') continue;
        explore(r, c, turns + (grid[r][c] == 'B' ? 2 : 1));
    }
    onRoute[row][col] = false;
}

int main() {
    while (cin >> rows >> cols && rows != 0) {
        int startR = 0, startC = 0;
        for (int r = 0; r < rows; r++)
            for (int c = 0; c < cols; c++) {
                cin >> grid[r][c];
                if (grid[r][c] == 'Y') startR = r, startC = c;
            }
        best = -1;
        explore(startR, startC, 0);
        cout << best << endl;
    }
    return 0;
}
