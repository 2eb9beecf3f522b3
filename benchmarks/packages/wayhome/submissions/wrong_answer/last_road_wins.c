#include <stdio.h>

#define FAR 1000000000000000000

long long d[101][101];

int main(void) {
    int n, m, a, b, length;
    scanf("%d %d", &n, &m);
    for (int i = 1; i <= n; i++)
        for (int j = 1; j <= n; j++) d[i][j] = i == j ? 0 : FAR;
    while (m--) {
        scanf("%d %d %d", &a, &b, &length);
        d[a][b] = d[b][a] = length;
    }
    for (int k = 1; k <= n; k++)
        for (int i = 1; i <= n; i++)
            for (int j = 1; j <= n; j++)
                if (d[i][k] + d[k][j] < d[i][j]) d[i][j] = d[i][k] + d[k][j];
    printf("%lld\n", d[1][n] == FAR ? -1 : d[1][n]);
    return 0;
}
