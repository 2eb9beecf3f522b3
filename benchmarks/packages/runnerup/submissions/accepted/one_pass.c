#include <stdio.h>

int main(void) {
    int n, x, first = -1, second = -1;
    while (scanf("%d", &n) == 1 && n) {
        first = second = -1;
        while (n--) {
            scanf("%d", &x);
            if (x > first) {
                second = first;
                first = x;
            } else if (x < first && x > second) {
                second = x;
            }
        }
        if (second < 0) puts("none");
        else printf("%d\n", second);
    }
    return 0;
}
