// Mistake: INF is 99999, less than the longest answers, which therefore come out as -1.
#include <stdio.h>
#include <set>
#include <utility>
#define INF 99999
#define ID(i, j) ((i) * 302 + (j))

int dis[302 * 302], w[302 * 302];
int off[4] = {302, -302, 1, -1};

int main() {
    int n, m;
    while (~scanf("%d %d", &n, &m) && n + m > 0) {
        int s = 0, t = 0;
        for (int i = 0; i <= n + 1; i++)
            for (int j = 0; j <= m + 1; j++) {
                dis[ID(i, j)] = INF;
                w[ID(i, j)] = 0;
            }
        for (int i = 1; i <= n; i++)
            for (int j = 1; j <= m; j++) {
                char ch;
                scanf(" %c", &ch);
                if (ch == 'Y') s = ID(i, j);
                if (ch == 'T') t = ID(i, j);
                if (ch == 'B') w[ID(i, j)] = 2;
                else if (ch != 'S' && ch != 'R') w[ID(i, j)] = 1;
            }
        std::set<std::pair<int, int> > todo;
        dis[s] = 0;
        todo.insert(std::make_pair(0, s));
        while (!todo.empty()) {
            int u = todo.begin()->second;
            todo.erase(todo.begin());
            for (int k = 0; k < 4; k++) {
                int v = u + off[k];
                if (w[v] && dis[u] + w[v] < dis[v]) {
                    dis[v] = dis[u] + w[v];
                    todo.insert(std::make_pair(dis[v], v));
                }
            }
        }
        printf("%d\n", dis[t] == INF ? -1 : dis[t]);
    }
    return 0;
}
