#include <stdio.h>

int main(void) {
    int n;
    scanf("%d", &n);
    long long best = -2000000000, ending = 0;
    for (int i = 0; i < n; i++) {
        long long x;
        scanf("%lld", &x);
        ending = ending > 0 && x >= 0 ? ending + x : x;
        if (ending > best) best = ending;
    }
    printf("%lld\n", best);
    return 0;
}
