// Mistake: no cut for T >= the number of free cells, so open maps with a large T are searched in full.
#include <cstdlib>
#include <iostream>
#include <string>
using namespace std;

string maze[8];
int n, m, T, doorX, doorY;

bool walk(int x, int y, int left) {
    if (x < 0 || x >= n || y < 0 || y >= m || maze[x][y] == 'X') return false;
    if (x == doorX && y == doorY) return left == 0;
    int spare = left - abs(x - doorX) - abs(y - doorY);
    if (spare < 0 || spare % 2 == 1) return false;
    maze[x][y] = 'X';
    bool ok = walk(x - 1, y, left - 1) || walk(x + 1, y, left - 1) ||
              walk(x, y - 1, left - 1) || walk(x, y + 1, left - 1);
    maze[x][y] = '.';
    return ok;
}

int main() {
    while (cin >> n >> m >> T && n != 0) {
        int x = 0, y = 0;
        for (int i = 0; i < n; i++) {
            cin >> maze[i];
            for (int j = 0; j < m; j++) {
                if (maze[i][j] == 'S') { x = i; y = j; }
                if (maze[i][j] == 'D') { doorX = i; doorY = j; }
            }
        }
        cout << (walk(x, y, T) ? "YES" : "NO") << endl;
    }
    return 0;
}
