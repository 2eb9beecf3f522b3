"""Models of common input formats."""

FORMATS = {
    "list": "n: int(1..1000)\na: int(-10^9..10^9)[n]\n",
    "sorted list": "n: int(1..1000)\na: int(1..1000)[n]\nrequire sorted(a)\n",
    "permutation": "n: int(1..1000)\np: int(1..n)[n]\nrequire permutation(p)\n",
    "parents": "n: int(2..1000)\np: int(1..n)[n-1]\nrequire parents(p)\n",
    "matrix": "n: int(1..30), m: int(1..30)\nrepeat n:\n    a: int(0..99)[m]\n",
    "distances": """\
n: int(1..30)
repeat n:
    a: int(0..99)[n]
require symmetric(a)
require diagonal(a, "0")
""",
    "maze": """\
n: int(3..30), m: int(4..30)
repeat n:
    s: string(".#ST", m)
require once(s, "S")
require once(s, "T")
require border(s, "#")
""",
    "digit grid": 'n: int(1..30), m: int(1..30)\nrepeat n:\n    s: string("1-9", m)\n',
    "brackets": 's: string("()", 2..100)\nrequire balanced(s, "()")\n',
    "points": """\
n: int(1..100)
repeat n:
    x: decimal(-100..100, 2), y: decimal(-100..100, 2)
require distinct(x, y)
""",
    "tree": """\
n: int(2..1000), q: int(1..1000)
repeat n-1:
    u: int(1..n), v: int(1..n), w: int(1..10^6)
require tree(u, v)
repeat q:
    a: int(1..n), b: int(1..n)
""",
    "graph": """\
n: int(2..1000), m: int(n-1..min(n*(n-1)/2, 2000))
repeat m:
    u: int(0..n-1), v: int(0..n-1)
require simple(u, v)
require connected(u, v)
s: int(0..n-1), t: int(0..n-1)
""",
    "dag": """\
n: int(2..1000), m: int(0..2000)
repeat m:
    u: int(1..n), v: int(1..n)
require acyclic(u, v)
""",
    "queries": """\
n: int(1..1000), q: int(1..1000)
a: int(0..1000)[n]
repeat q:
    one of:
        "set", i: int(1..n), x: int(0..1000)
        "sum", l: int(1..n), r: int(1..n) where l <= r
        "undo"
""",
    "numbered queries": """\
n: int(1..1000), q: int(1..1000)
repeat q:
    one of:
        "1", i: int(1..n), x: int(-1000..1000)
        "2", l: int(1..n), r: int(1..n) where l <= r
""",
    "cases": """\
t: int(1..20)
repeat t:
    n: int(1..100), m: int(1..100)
    a: int(1..1000)[n]
    repeat m:
        l: int(1..n), r: int(1..n) where l <= r
""",
    "grids until zeros": """\
repeat 1..20 until "0 0":
    n: int(1..20), m: int(1..20)
    repeat n:
        s: string(".*", m)
""",
    "cases to the end": 'repeat 1..20:\n    n: int(1..50)\n    s: string("a-z", n)\n',
    "cases apart": """\
t: int(1..20)
repeat t:
    blank
    n: int(1..50)
    repeat n:
        s: string("A-Z" "a-z", 1..10), a: int(0..100)
""",
    "pairs to the end": "repeat 1..100:\n    a: int(0..10^18), b: int(0..10^18)\n",
    "named pairs": """\
n: int(2..50), m: int(1..50)
repeat n:
    s: string("a-z", 1..8)
require distinct(s)
repeat m:
    a: string("a-z", 1..8), b: string("a-z", 1..8)
require among(a, b, s)
""",
    "adjacency": "n: int(1..100)\nrepeat n:\n    k: int(0..n), a: int(1..n)[k]\n",
    "few letters": 'n: int(1..100), k: int(1..6)\ns: string("a-z", n, first k)\n',
    "words": 'n: int(1..20)\nrepeat n:\n    s: string("a-z", 1..8)[1..9]\n',
    "free text": 'n: int(1..20)\nrepeat n:\n    s: string("a-z ", 1..80)\n',
}
