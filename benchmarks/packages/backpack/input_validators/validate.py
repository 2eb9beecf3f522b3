import argparse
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


parser = argparse.ArgumentParser()
parser.add_argument("--max-n", type=int, default=100)
parser.add_argument("--max-value", type=int, default=10**9)
limits = parser.parse_args()
n, capacity = integers(2, 1, 1000)
assert n <= limits.max_n
for _ in range(n):
    weight, value = integers(2, 1, 10**9)
    assert weight <= 1000
    assert value <= limits.max_value
assert not sys.stdin.buffer.read(), "text after the end"
sys.exit(42)
