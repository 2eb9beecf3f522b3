int first_at_least(const int *values, int n, int wanted) {
    int i = 0;
    while (i < n && values[i] < wanted) i++;
    return i;
}
