import re
import sys


def line(pattern):
    text = sys.stdin.buffer.readline().decode("ascii")
    assert re.fullmatch(f"(?:{pattern})\n", text), f"unexpected line {text[:40]!r}"
    return text.split()


def integers(count, low, high):
    values = [int(word) for word in line("(0|-?[1-9][0-9]*)( (0|-?[1-9][0-9]*))*")]
    assert len(values) == count, "wrong number of values"
    assert all(low <= value <= high for value in values), "value out of range"
    return values


(n,) = integers(1, 1, 2000)
leader = list(range(n + 1))
for _ in range(n - 1):
    a, b = integers(2, 1, n)
    while leader[a] != a:
        a = leader[a]
    while leader[b] != b:
        b = leader[b]
    assert a != b, "a cycle"
    leader[max(a, b)] = min(a, b)
assert not sys.stdin.buffer.read(), "text after the end"
sys.exit(42)
