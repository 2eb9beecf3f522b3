// Mistake: the continue after the free-cell cut skips reading the next header.
#include <cstdio>
#include <cstdlib>
#include <cstring>

char g[9][9];
bool book[9][9], win;
int n, m, t, ex, ey;

void go(int x, int y, int s) {
    if (win || x < 0 || y < 0 || x == n || y == m || book[x][y] || g[x][y] == 'X') return;
    if (g[x][y] == 'D') {
        win = s == t;
        return;
    }
    int need = abs(ex - x) + abs(ey - y);
    if (need > t - s || (t - s - need) % 2) return;
    book[x][y] = true;
    go(x, y + 1, s + 1);
    go(x + 1, y, s + 1);
    go(x, y - 1, s + 1);
    go(x - 1, y, s + 1);
    book[x][y] = false;
}

int main() {
    scanf("%d %d %d", &n, &m, &t);
    while (n || m || t) {
        int bx = 0, by = 0, dots = 0;
        for (int i = 0; i < n; i++) scanf("%8s", g[i]);
        for (int i = 0; i < n; i++)
            for (int j = 0; j < m; j++) {
                if (g[i][j] == 'S') bx = i, by = j;
                if (g[i][j] == 'D') ex = i, ey = j;
                dots += g[i][j] == '.';
            }
        if (dots + 1 < t) {
            printf("NO\n");
            continue;
        }
        memset(book, 0, sizeof book);
        win = false;
        go(bx, by, 0);
        printf("%s\n", win ? "YES" : "NO");
        scanf("%d %d %d", &n, &m, &t);
    }
    return 0;
}
