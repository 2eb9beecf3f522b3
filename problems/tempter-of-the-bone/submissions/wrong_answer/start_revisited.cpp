// Never marks the start as visited.
#include <cstdlib>
#include <cstring>
#include <iostream>
using namespace std;

const int DR[] = {-1, 1, 0, 0}, DC[] = {0, 0, -1, 1};
int rows, cols, steps, doorR, doorC;
char grid[10][10];
bool visited[10][10], escaped;

void walk(int row, int col, int left) {
    if (row == doorR && col == doorC) {
        if (left == 0) escaped = true;
        return;
    }
    int slack = left - abs(row - doorR) - abs(col - doorC);
    if (slack < 0 || slack % 2 != 0) return;
    for (int d = 0; d < 4 && !escaped; d++) {
        int r = row + DR[d], c = col + DC[d];
        if (r < 0 || r >= rows || c < 0 || c >= cols) continue;
        if (grid[r][c] == 'X' || visited[r][c]) continue;
        visited[r][c] = true;
        walk(r, c, left - 1);
        visited[r][c] = false;
    }
}

int main() {
    while (cin >> rows >> cols >> steps && rows != 0) {
        int startR = 0, startC = 0, walls = 0;
        for (int r = 0; r < rows; r++)
            for (int c = 0; c < cols; c++) {
                cin >> grid[r][c];
                if (grid[r][c] == 'S') startR = r, startC = c;
                if (grid[r][c] == 'D') doorR = r, doorC = c;
                if (grid[r][c] == 'X') walls++;
            }
        escaped = false;
        memset(visited, 0, sizeof visited);
        if (steps < rows * cols - walls) walk(startR, startC, steps);
        cout << (escaped ? "YES" : "NO") << endl;
    }
    return 0;
}
