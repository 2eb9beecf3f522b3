#include <stdio.h>

int main(void) {
    int n;
    scanf("%d", &n);
    int best = -2000000000, ending = 0;
    for (int i = 0; i < n; i++) {
        int x;
        scanf("%d", &x);
        ending = ending > 0 ? ending + x : x;
        if (ending > best) best = ending;
    }
    printf("%d\n", best);
    return 0;
}
