// Mistake: operator< is the wrong way round, so the priority queue gives the most turns first.
#include <bits/stdc++.h>
using namespace std;

struct Tank {
    int row, col, turns;
    bool operator<(const Tank &o) const { return turns < o.turns; }
};

int solve(vector<string> g) {
    priority_queue<Tank> pq;
    int h = g.size(), w = g[0].size();
    for (int i = 0; i < h; ++i) {
        size_t j = g[i].find('Y');
        if (j != string::npos) {
            pq.push({i, (int)j, 0});
            g[i][j] = 'S';
        }
    }
    const int d[5] = {-1, 0, 1, 0, -1};
    while (pq.size()) {
        Tank t = pq.top();
        pq.pop();
        for (int k = 0; k < 4; ++k) {
            int a = t.row + d[k], b = t.col + d[k + 1];
            if (a < 0 || b < 0 || a >= h || b >= w) continue;
            switch (g[a][b]) {
                case 'T': return t.turns + 1;
                case 'E': pq.push({a, b, t.turns + 1}); break;
                case 'B': pq.push({a, b, t.turns + 2}); break;
            }
            g[a][b] = 'S';
        }
    }
    return -1;
}

int main() {
    ios::sync_with_stdio(false);
    int h, w;
    while (cin >> h >> w, h || w) {
        vector<string> g(h);
        for (auto &line : g) cin >> line;
        cout << solve(g) << '\n';
    }
}
