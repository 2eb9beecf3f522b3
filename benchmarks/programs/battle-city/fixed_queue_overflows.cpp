// Mistake: the queue has one slot a cell, but a cell is queued again whenever its distance improves.
#include <iostream>
using namespace std;

const int MAXQ = 300 * 300 + 10;
struct Pos { int r, c; };
Pos que[MAXQ];
int best[302][302];
char field[302][302];

int main()
{
    int M, N;
    int dr[] = {-1, 1, 0, 0};
    int dc[] = {0, 0, -1, 1};
    while (cin >> M >> N)
    {
        if (M == 0 && N == 0) break;
        int head = 0, tail = 0, tr = 0, tc = 0;
        for (int i = 1; i <= M; i++)
            for (int j = 1; j <= N; j++)
            {
                cin >> field[i][j];
                best[i][j] = -1;
                if (field[i][j] == 'Y') { best[i][j] = 0; que[tail++] = {i, j}; }
                if (field[i][j] == 'T') { tr = i; tc = j; }
            }
        while (head < tail)
        {
            Pos p = que[head++];
            for (int k = 0; k < 4; k++)
            {
                int r = p.r + dr[k], c = p.c + dc[k];
                if (r < 1 || r > M || c < 1 || c > N) continue;
                if (field[r][c] == 'R' || field[r][c] == 'S') continue;
                int cost = best[p.r][p.c] + (field[r][c] == 'B' ? 2 : 1);
                if (best[r][c] == -1 || cost < best[r][c])
                {
                    best[r][c] = cost;
                    que[tail++] = {r, c};
                }
            }
        }
        cout << best[tr][tc] << endl;
    }
}
