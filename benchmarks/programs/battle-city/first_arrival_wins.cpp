// Mistake: a plain FIFO queue with bricks costing 2, so the first arrival at a cell is taken as best.
#include <cstdio>
#include <cstring>
#include <queue>
using namespace std;

struct node {
    int x, y, step;
};
char mp[305][305];
bool vis[305][305];
int dir[4][2] = {{0, 1}, {1, 0}, {0, -1}, {-1, 0}};
int m, n;

int bfs(int sx, int sy) {
    queue<node> q;
    node s = {sx, sy, 0};
    q.push(s);
    vis[sx][sy] = true;
    while (!q.empty()) {
        node now = q.front();
        q.pop();
        if (mp[now.x][now.y] == 'T') return now.step;
        for (int i = 0; i < 4; i++) {
            node t = {now.x + dir[i][0], now.y + dir[i][1], now.step + 1};
            if (t.x < 0 || t.x >= m || t.y < 0 || t.y >= n || vis[t.x][t.y]) continue;
            if (mp[t.x][t.y] == 'S' || mp[t.x][t.y] == 'R') continue;
            if (mp[t.x][t.y] == 'B') t.step++;
            vis[t.x][t.y] = true;
            q.push(t);
        }
    }
    return -1;
}

int main() {
    while (scanf("%d%d", &m, &n) == 2 && m) {
        int sx = 0, sy = 0;
        memset(vis, 0, sizeof(vis));
        for (int i = 0; i < m; i++) {
            scanf("%s", mp[i]);
            for (int j = 0; j < n; j++)
                if (mp[i][j] == 'Y') sx = i, sy = j;
        }
        printf("%d\n", bfs(sx, sy));
    }
    return 0;
}
