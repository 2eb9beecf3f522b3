#include <stdio.h>

int head[2001], next[4001], to[4001], edges, longest;

void add(int a, int b) {
    to[++edges] = b;
    next[edges] = head[a];
    head[a] = edges;
}

int height(int town, int parent) {
    int first = 0, second = 0;
    for (int e = head[town]; e; e = next[e]) {
        if (to[e] == parent) continue;
        int h = height(to[e], town) + 1;
        if (h > first) first = h;
        else if (h > second) second = h;
    }
    if (first + second > longest) longest = first + second;
    return first;
}

int main(void) {
    int n, a, b;
    scanf("%d", &n);
    while (--n) {
        scanf("%d %d", &a, &b);
        add(a, b);
        add(b, a);
    }
    height(1, 0);
    printf("%d\n", longest);
    return 0;
}
