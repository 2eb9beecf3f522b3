#include <stdio.h>

long long best[101][1001];

int main(void) {
    int n, capacity, weight, value;
    scanf("%d %d", &n, &capacity);
    for (int i = 1; i <= n; i++) {
        scanf("%d %d", &weight, &value);
        for (int room = 0; room <= capacity; room++) {
            best[i][room] = best[i - 1][room];
            if (weight < room && best[i - 1][room - weight] + value > best[i][room])
                best[i][room] = best[i - 1][room - weight] + value;
        }
    }
    printf("%lld\n", best[n][capacity]);
    return 0;
}
