#include <stdio.h>
#include <stdlib.h>

double readings[500];

int compare(const void *a, const void *b) {
    double x = *(const double *)a, y = *(const double *)b;
    return (x > y) - (x < y);
}

int main(void) {
    int n;
    scanf("%d", &n);
    for (int i = 0; i < n; i++) scanf("%lf", &readings[i]);
    qsort(readings, n, sizeof readings[0], compare);
    printf("%.4f\n", n % 2 ? readings[n / 2] : (readings[n / 2 - 1] + readings[n / 2]) / 2);
    return 0;
}
