#include <stdio.h>
#include <string.h>

char a[201], b[201];
int d[201][201];

int min(int x, int y) { return x < y ? x : y; }

int main(void) {
    scanf("%s %s", a, b);
    int n = strlen(a), m = strlen(b);
    for (int i = 0; i <= n; i++) d[i][0] = i;
    for (int j = 0; j <= m; j++) d[0][j] = j;
    for (int i = 1; i <= n; i++)
        for (int j = 1; j <= m; j++)
            d[i][j] = min(min(d[i - 1][j], d[i][j - 1]) + 1, d[i - 1][j - 1] + (a[i - 1] != b[j - 1]));
    printf("%d\n", d[n][m]);
    return 0;
}
