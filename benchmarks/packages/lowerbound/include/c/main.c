#include <stdio.h>

int first_at_least(const int *values, int n, int wanted);

int main(void) {
    static int values[500];
    int n, q, wanted;
    scanf("%d %d", &n, &q);
    for (int i = 0; i < n; i++) scanf("%d", &values[i]);
    while (q--) {
        scanf("%d", &wanted);
        printf("%d\n", first_at_least(values, n, wanted));
    }
    return 0;
}
