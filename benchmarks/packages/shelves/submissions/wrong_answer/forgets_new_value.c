#include <stdio.h>

int n, stock[501];
long long tree[501];

void set(int shelf, int value) {
    for (int i = shelf; i <= n; i += i & -i) tree[i] += value - stock[shelf];
}

long long prefix(int i) { return i ? tree[i] + prefix(i - (i & -i)) : 0; }

int main(void) {
    int q, a, b;
    char kind[8];
    scanf("%d %d", &n, &q);
    for (int i = 1; i <= n; i++) {
        scanf("%d", &b);
        set(i, b);
        stock[i] = b;
    }
    while (q--) {
        scanf("%s %d", kind, &a);
        b = 0;
        if (kind[0] != 'c') scanf("%d", &b);
        if (kind[1] == 'u') printf("%lld\n", prefix(b) - prefix(a - 1));
        else set(a, b);
    }
    return 0;
}
