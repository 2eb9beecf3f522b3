import pytest

from app.statements.rendering import render_markdown
from tests.statements.support import Page, rendered


@pytest.mark.parametrize(
    ("markdown", "expected"),
    [
        ("\ufeff## Input\r\n", "<h2>Input</h2>"),
        ("$n^2$", "<msup><mi>n</mi><mn>2</mn></msup>"),
        ("$1 < n \\le 9$", "<mo>&lt;</mo><mi>n</mi><mo>≤</mo>"),
        ("$$\na+b\n$$", '<math display="block">'),
        ("$$\\begin{aligned} a &= 1 \\\\ b &= 2 \\end{aligned}$$", "<mtable"),
        ("$\\text{<b>}$", "<mtext>&lt;b&gt;</mtext>"),
        ("$a^$ and $\\nosuch$", "<code>a^</code> and <code>\\nosuch</code>"),
        ("from $5 to $6", "from $5 to $6"),
        ("vector<int>, a<b and c>d", "vector&lt;int&gt;, a&lt;b and c&gt;d"),
        ("H<sub>2</sub>O", "H<sub>2</sub>O"),
        ("| a |\n|--:|\n| 1 |", '<td align="right">1</td>'),
        ("![A map](./map.png)", '<img src="/files/map.png" alt="A map">'),
        ("![](<地 图.png>)", 'src="/files/2.png"'),
        ('<img src="map.png" width="200">', '<img src="/files/map.png" width="200">'),
        ("[rules](rules.pdf)", 'href="/files/rules.pdf"'),
        ("[site](https://example.edu/a)", 'href="https://example.edu/a"'),
        ("a[^1]\n\n[^1]: b", 'href="#statement-fn1"'),
        ("a[^1]\n\n[^1]: b", '<li id="statement-fn1">'),
        ("a\x00\ud800", "a\ufffd\ufffd"),
    ],
)
def test_renders(markdown, expected):
    assert expected in rendered(markdown)


def test_an_authors_comments_are_not_shown():
    assert "greedy" not in rendered("a <!-- greedy --> b\n\n<!-- use\n\ngreedy -->\n\nc")


@pytest.mark.parametrize(
    "markdown",
    [
        "<script>alert(1)</script>",
        "<div><script>alert(1)</script><style>a{}</style><form></form></div>",
        '<p style="color:red" onclick="alert(1)" class="verdict">a</p>',
        "[a](javascript:alert(1)) <a href=' javascript:alert(1)'>a</a> [a](/logout)",
        "$\\text{<script>alert(1)</script>}$ $\\href{javascript:alert(1)}{a}$",
        "$\\style{color:red}{a}$ $\\class{verdict}{a}$",
        "![](https://example.edu/map.png) ![](//example.edu/map.png) ![](../map.png)",
        "![](data:image/png;base64,AAAA) ![](missing.png) <img src=//example.edu/a onerror=a>",
    ],
)
def test_nothing_runs_restyles_or_loads_from_elsewhere(markdown):
    page = Page(rendered(markdown))
    assert not {"script", "style", "form"} & set(page.tags)
    assert {name for name, _ in page.attributes} <= {"alt", "rel", "display"}


def test_an_image_is_dropped_when_looking_it_up_fails():
    assert "src" not in render_markdown("![](missing.png)", {}.__getitem__)


@pytest.mark.parametrize(
    "markdown",
    [
        "$\\def\\a{\\a\\a}\\a$",
        "$" + "{" * 1500 + "a" + "}" * 1500 + "$",
        "<div>" * 15_000 + "</div>",
        "[a]: https://example.edu/" + "a" * 30_000 + "\n\n" + "[a] " * 2000,
        "<b>" * 40_000,
    ],
    ids=["macro", "braces", "nesting", "references", "long"],
)
def test_what_would_grow_without_bound_is_shown_as_text(markdown):
    page = Page(rendered(markdown))
    assert set(page.tags) <= {"p", "pre", "code"}
    assert page.text == markdown.strip("$ ") or page.text == markdown
