"""The HTML of problem banks as Markdown."""

import html

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from app.domain.errors import TooLargeError
from app.statements.from_html import html_to_markdown
from tests.statements.support import Page, rendered

STORED = {"/upload/1.png": "map.png", "data:image/png;base64,AAAA": "地 图.png"}
DRAWN = '<span class="katex-html"><span>x</span><span>2\u200b</span></span>'
MATHML = "<msup><mi>x</mi><mn>2</mn></msup>"


def converted(source):
    return html_to_markdown(source, STORED.get)


@pytest.mark.parametrize(
    ("source", "markdown"),
    [
        ("<p>\n\tOne\nline<br />\n two</p><p>&nbsp;</p><p>3", "One line<br>two\n\n3"),
        ("a\r\n  b\r\n\r\nc", "a<br>&nbsp;\u00a0b\n\nc"),
        ("a<b and c>d, set<int>, 1<n<9", r"a\<b and c\>d, set\<int\>, 1\<n\<9"),
        ("<b>x</b> if a<b and c>d", r"**x** if a\<b and c\>d"),
        (
            "<p>1. *a* _b_ [c](d) a[b]</p><p># e",
            "1\\. \\*a\\* \\_b\\_ \\[c\\](d) a\\[b\\]\n\n\\# e",
        ),
        (r"$a_i*b_i$ \(c<d\) $1≤n，m≤9$ $5%$", r"$a_i*b_i$ $c<d$ $1≤n，m≤9$ $5\%$"),
        (r"<p>$$a \\<br>b$$ $<span>c</span>$</p>", "$$a \\\\ b$$\n\n$c$"),
        ("from $5 to $6, '$' or '$'", r"from \$5 to \$6, '\$' or '\$'"),
        ("<code>$a$ *</code> 10<sup>5</sup>a<sub>i</sub>", "`$a$ *` 10<sup>5</sup>a<sub>i</sub>"),
        ("<pre>\n #include <stdio.h><br>a &amp; b</pre>", "```\n #include <stdio.h>\na & b\n```"),
        ("<h1>T</h1><ol start=3><li>a<ul><li>b</ul><li>c</ol>", "### T\n\n3. a\n\n   - b\n4. c"),
        (
            "<table><tr><th>a<th>b<tr><td>$|s|$<td><p>1<p>2</table>",
            "| a | b |\n| --- | --- |\n| $\\|s\\|$ | 1<br>2 |",
        ),
        (
            "<?xml:namespace prefix = o /><!--[if gte mso 9]><xml>no</xml><![endif]-->"
            "<p class=MsoNormal><![if !supportLists]>a<![endif]><span style='font-weight: bold;\n"
            "mso-bidi-font-style:italic'>b</span><font face=宋体>c<o:p></o:p></p>",
            "a**b**c",
        ),
        ("a<script>b<c</script><style>p{}</style><i style='display: none'>d</i>", "a"),
        (
            '<a href="javascript:x()">a</a> <a href="https://example.edu/a b">b</a>',
            "a [b](https://example.edu/a%20b)",
        ),
        ("a[b] [b]c[/b][code lang=c]x[b]<y>[/b][/code]", "a\\[b\\] **c**\n\n```\nx[b]<y>[/b]\n```"),
        (
            "[md]## A\n$a &lt; b_1$ ![m](/upload/1.png)[/md]*",
            "## A\n$a < b_1$ ![m](map.png)\n\n\\*",
        ),
        (
            "<span class='md'>\n- <span>a</span>\n```\n<script>\n</span>b",
            "- <span>a</span>\n```\n<script>\n```\n\nb",
        ),
        ('<div class="md">**a**<br />\n<script>b</script>c</div>', "**a**\nc"),
        (
            '<img src="/upload/1.png" width=9 style="width:75pt">',
            '<img src="map.png" alt="" width="100">',
        ),
        ("<img alt=图 src='data:image/png;base64,AAAA'>", "![图](%E5%9C%B0%20%E5%9B%BE.png)"),
    ],
)
def test_converts(source, markdown):
    assert converted(source).markdown == markdown + "\n"


@pytest.mark.parametrize(
    "source",
    [
        f'<span class="katex"><span class="katex-mathml"><math><semantics>{MATHML}<annotation '
        f'encoding="application/x-tex">{{x}}^{{2}}</annotation></semantics></math></span>{DRAWN}</span>',
        f'<span class="katex"><span class="katex-mathml">x2{{x}}^{{2}}</span>{DRAWN}</span>',
        '<span class="MathJax_Preview">x2</span><span class="MathJax"><nobr>x2</nobr>'
        f'<math>{MATHML}</math></span><script type="math/tex">{{x}}^{{2}}</script>',
        f"<mjx-container><svg></svg><mjx-assistive-mml><math>{MATHML}</math></mjx-assistive-mml>"
        "</mjx-container>",
        '<img src="f.png" data-latex="{x}^{2}">',
    ],
)
def test_a_typeset_formula_is_there_once(source):
    statement = converted(source)
    assert (statement.markdown, statement.notes) == ("${x}^{2}$\n", ())


def test_merged_cells_keep_their_formulas_and_listings():
    source = (
        "<table><tr><td rowspan=2>$a_1$<td colspan='2'><pre>1\n\n 2</pre><tr><td>x<td>*</table>z"
    )
    page = Page(rendered(converted(source).markdown))
    assert page.attributes[0] == ("rowspan", "2")
    assert ("colspan", "2") in page.attributes
    assert [page.tags.count(tag) for tag in ("td", "math", "pre")] == [4, 1, 1]
    assert page.text.split() == ["a1", "1", "2", "x", "*", "z"]


def test_what_is_left_out_is_named():
    statement = converted(
        '<img src="https://example.edu/a.png" alt="A tree"><img src="/upload/1.png"><svg></svg>'
    )
    assert statement.markdown == "\\[A tree\\]![](map.png)\n"
    assert statement.images == ("map.png",)
    assert "example.edu/a.png" in statement.notes[0].en
    assert "<svg>" in statement.notes[1].en


@pytest.mark.parametrize("opener", ["<div>", "<ul><li>", "<table><td>", "<blockquote>", "<math>"])
def test_deep_nesting_keeps_the_text(opener):
    assert "end" in Page(rendered(converted(opener * 500 + "end</math>").markdown)).text


def test_too_many_tags_are_refused():
    with pytest.raises(TooLargeError, match="20,000 tags"):
        converted("<div>" * 20_001)


@settings(max_examples=150, derandomize=True, deadline=None, database=None)
@given(st.lists(st.text("ab1 *_`#-+.<>&[]()!|~=:中", max_size=8), max_size=4))
def test_text_stays_text(parts):
    tags = ("b", "i", "code", "p")
    source = "".join(f"<{t}>{html.escape(p)}</{t}>" for t, p in zip(tags, parts, strict=False))
    shown = Page(rendered(converted(source).markdown)).text
    assert "".join(shown.split()) == "".join(parts).replace(" ", "")
