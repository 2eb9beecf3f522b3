// Mistake: read_map is declared int but has no return statement.
#include <stdio.h>
#include <stdlib.h>

char a[10][10];
int N, M, T, si, sj, di, dj, wall, flag;
int mv[4][2] = {{0, -1}, {0, 1}, {1, 0}, {-1, 0}};

int read_map()
{
    wall = 0;
    for (int i = 1; i <= N; i++)
    {
        scanf("%s", a[i] + 1);
        for (int j = 1; j <= M; j++)
        {
            if (a[i][j] == 'S') si = i, sj = j;
            else if (a[i][j] == 'D') di = i, dj = j;
            else if (a[i][j] == 'X') wall++;
        }
    }
}

void dfs(int i, int j, int cnt)
{
    if (i == di && j == dj)
    {
        if (cnt == T) flag = 1;
        return;
    }
    int tmp = T - cnt - abs(i - di) - abs(j - dj);
    if (tmp < 0 || tmp & 1) return;
    for (int k = 0; k < 4 && !flag; k++)
    {
        int p = i + mv[k][0], q = j + mv[k][1];
        if (p < 1 || q < 1 || p > N || q > M || a[p][q] == 'X') continue;
        a[p][q] = 'X';
        dfs(p, q, cnt + 1);
        a[p][q] = '.';
    }
}

int main()
{
    while (scanf("%d%d%d", &N, &M, &T) != EOF && N)
    {
        read_map();
        flag = 0;
        a[si][sj] = 'X';
        if (N * M - wall > T) dfs(si, sj, 0);
        puts(flag ? "YES" : "NO");
    }
    return 0;
}
