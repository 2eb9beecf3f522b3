#include <stdio.h>

int fewest[1001], coins[10];

int main(void) {
    int cases, n, amount;
    scanf("%d", &cases);
    while (cases--) {
        scanf("%d %d", &n, &amount);
        for (int i = 0; i < n; i++) scanf("%d", &coins[i]);
        for (int v = 1; v <= amount; v++) {
            for (int i = 0; i < n; i++) {
                int rest = v - coins[i];
                if (rest < 0 || (rest > 0 && !fewest[rest])) continue;
                if (!fewest[v] || fewest[rest] + 1 < fewest[v]) fewest[v] = fewest[rest] + 1;
            }
        }
        printf("%d\n", amount > 0 && !fewest[amount] ? -1 : fewest[amount]);
    }
    return 0;
}
