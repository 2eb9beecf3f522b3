import graphlib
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


n, m = integers(2, 0, 1000)
assert 1 <= n <= 200
integers(n, 1, 1000)
later = [set() for _ in range(n + 1)]
for _ in range(m):
    a, b = integers(2, 1, n)
    assert b not in later[a], "a repeated rule"
    later[a].add(b)
graphlib.TopologicalSorter(dict(enumerate(later))).prepare()
assert not sys.stdin.buffer.read(), "text after the end"
sys.exit(42)
