#include <stdio.h>

int main(void) {
    int n, x, first = 0, second = 0;
    while (scanf("%d", &n) == 1 && n) {
        first = second = 0;
        while (n--) {
            scanf("%d", &x);
            if (x > first) {
                second = first;
                first = x;
            } else if (x < first && x > second) {
                second = x;
            }
        }
        if (second == 0) puts("none");
        else printf("%d\n", second);
    }
    return 0;
}
