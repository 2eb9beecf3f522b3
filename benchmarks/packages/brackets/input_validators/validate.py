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


(cases,) = integers(1, 1, 50)
for _ in range(cases):
    line(r"[()\[\]{}]{1,200}")
assert not sys.stdin.buffer.read(), "text after the end"
sys.exit(42)
