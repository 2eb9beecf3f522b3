import pytest

from app.languages.includes import headers_to_precompile, leading_includes, without

BITS = "bits/stdc++.h"


@pytest.mark.parametrize(
    ("source", "headers"),
    [
        ("#include <queue>\n#include<iostream>\nint x;\n#include <map>\n", {"queue", "iostream"}),
        ("/* a\n * b */ // c\n\n # include <set> // d\n#include <map> /* e */\n", {"set", "map"}),
        ("#include <stdio.h>\n#include <math.h>\n#include <queue>\n", {"queue"}),
        ("#define _CRT_SECURE_NO_WARNINGS 1\n#include <queue>\n", {"queue"}),
        (f"#include <queue>\n#include <{BITS}>\n", {BITS}),
        (f"#include <stdlib.h>\n#include <{BITS}>\n", set()),
        ("#define _GLIBCXX_DEBUG\n#include <queue>\n", set()),
        ("#define _CRT_SECURE_NO_WARNINGS 1 + 1\n#include <queue>\n", set()),
        ('#pragma GCC optimize("O3")\n#include <queue>\n', set()),
        ("#if 0\n#include <queue>\n#endif\n", set()),
        ('#include "mine.h"\n#include <queue>\n', set()),
        ("#include <set>\n#include <windows.h>\n#include <queue>\n", {"set"}),
        ("// joined \\\n#include <queue>\n", set()),
        ("/* ended *\\\n/ #define a b /* */\n#include <queue>\n", set()),
        ("/*\n#include <queue>\n*/\n", set()),
        ("#include <queue> int x;\n", set()),
        ("#include <../../etc/passwd>\n", set()),
        ("/* " * 100_000, set()),
    ],
    ids=lambda value: repr(value)[:40] if isinstance(value, str) else "",
)
def test_only_headers_that_nothing_can_have_changed_count(source, headers):
    assert headers_to_precompile(leading_includes(source)) == headers


def test_blanking_keeps_every_line_and_column():
    source = "/* 队列 */ #include <queue> // q\n#include <map>\nint x;\n#include <queue>\n"
    blanked = without(source, leading_includes(source), {"queue"})
    assert blanked == source.replace("#include <queue>", " " * 16, 1)
