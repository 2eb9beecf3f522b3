#include <stdio.h>

#define FAR 10001

int best[51];

int main(void) {
    int rows, columns, toll;
    scanf("%d %d", &rows, &columns);
    for (int c = 0; c <= columns; c++) best[c] = FAR;
    best[1] = 0;
    for (int r = 1; r <= rows; r++)
        for (int c = 1; c <= columns; c++) {
            scanf("%d", &toll);
            best[c] = toll + (best[c] < best[c - 1] ? best[c] : best[c - 1]);
        }
    printf("%d\n", best[columns]);
    return 0;
}
