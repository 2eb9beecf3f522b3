import pytest

from app.statements.notes import statement_notes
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
        ("**输入：**两行", "<strong>输入：</strong>两行"),
        ("至多**（含）**十个", "至多<strong>（含）</strong>十个"),
        ("共**$k$**个", "</math></strong>个"),
        ("~~旧的。~~新的", "<s>旧的。</s>新的"),
        ("**甲：**一，**乙：**二", "<strong>甲：</strong>一，<strong>乙：</strong>二"),
        ("墙是*，门也是*，", "墙是*，门也是*，"),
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


@pytest.mark.parametrize(
    "latex",
    ["k", "2 \\le k", "a_i + b_i", "dp[i][j]", "10^9 + 7", "ans", "x \\text{ is odd}", "|S|"],
)
@pytest.mark.parametrize(
    "marks", ["$ {} $", "${} $", "$ {}$", "$$${}$$$", "\\({}\\)", "\\( {} \\)"]
)
@pytest.mark.parametrize("frame", ["{0}", "{0} and {0}", "有{0}个，{0}。", "- ({0})"])
def test_other_judges_formulas_are_ours(latex, marks, frame):
    assert rendered(frame.format(marks.format(latex))) == rendered(frame.format(f"${latex}$"))


@pytest.mark.parametrize(
    ("markdown", "count"),
    [
        ("$$$$$$a+b$$$$$$", 1),
        ("\\[\na+b\n\\]", 1),
        ("so \\[ \\sum a[i] \\] holds", 1),
        ("$$a$$ or $$b$$", 2),
    ],
)
def test_displayed_formulas(markdown, count):
    page = Page(rendered(markdown))
    assert page.attributes.count(("display", "block")) == count
    assert not set(page.text) & set("$\\")


@pytest.mark.parametrize(
    "markdown",
    [
        "pay 5 $ now and 6 $ later",
        "between $ 5 and $ 6",
        "a cell is $ or #, and $ is gold",
        "one of $ . # $",
        "用 $ 表示金币，每个 $ 一分",
        "US$ 5 - US$ 6",
        "a\\[i\\] and \\[1, 10^9\\] \\(see below\\)",
        "\\\\(n\\\\) `\\(n\\)` `$ n $`",
        "\\(" * 20_000,
        "$ " * 20_000,
    ],
    ids=lambda markdown: markdown[:30],
)
def test_money_symbols_and_brackets_are_no_formulas(markdown):
    assert "math" not in Page(rendered(markdown)).tags


@pytest.mark.parametrize(
    ("markdown", "noted"),
    [
        ("Read ~K~ lines.", True),
        ("| a |\n|---|\n| ~2 \\le K~ |", True),
        ("有~K~行", True),
        ("编号 1~n，权值 1~m", False),
        ("takes ~5 s, or ~6 s", False),
        ("~~old~~, `~a~`, $a~b~c$\n\n    ~a~", False),
        ("加油~再见~", False),
    ],
)
def test_formulas_between_tildes_get_a_note(markdown, noted):
    assert bool(statement_notes([markdown])) is noted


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


def test_a_typed_relation_is_an_operator():
    assert "<mo>≤</mo>" in rendered("$1≤n$")
