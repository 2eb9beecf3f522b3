#include <stdio.h>

int days[201], start[201], before[1000], after[1000];

int main(void) {
    int n, m, end = 0;
    scanf("%d %d", &n, &m);
    for (int i = 1; i <= n; i++) scanf("%d", &days[i]);
    for (int e = 0; e < m; e++) scanf("%d %d", &before[e], &after[e]);
    for (int pass = 0; pass < n; pass++)
        for (int e = 0; e < m; e++) {
            int ready = start[before[e]] + days[before[e]];
            if (ready > start[after[e]]) start[after[e]] = ready;
        }
    for (int i = 1; i <= n; i++)
        if (start[i] + days[i] > end) end = start[i] + days[i];
    printf("%d\n", end);
    return 0;
}
