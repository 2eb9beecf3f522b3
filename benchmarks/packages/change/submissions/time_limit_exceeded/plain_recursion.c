#include <stdio.h>

int n, coins[10];

int fewest(int amount) {
    if (amount == 0) return 0;
    int best = -1;
    for (int i = 0; i < n; i++) {
        int rest = coins[i] <= amount ? fewest(amount - coins[i]) : -1;
        if (rest >= 0 && (best < 0 || rest + 1 < best)) best = rest + 1;
    }
    return best;
}

int main(void) {
    int cases, amount;
    scanf("%d", &cases);
    while (cases--) {
        scanf("%d %d", &n, &amount);
        for (int i = 0; i < n; i++) scanf("%d", &coins[i]);
        printf("%d\n", fewest(amount));
    }
    return 0;
}
