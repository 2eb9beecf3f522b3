a, b = input(), input()
row = list(range(len(b) + 1))
for i in range(1, len(a) + 1):
    above, row = row, [i]
    for j in range(1, len(b) + 1):
        row.append(min(above[j] + 1, above[j - 1] + (a[i - 1] != b[j - 1])))
print(row[-1])
