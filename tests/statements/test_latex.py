import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from app.bundled import PROBLEMS_DIR
from app.domain.errors import TooLargeError
from app.statements.from_latex import latex_to_markdown
from app.statements.to_latex import markdown_to_latex
from tests.statements.support import Page, rendered

QUICK = settings(max_examples=150, derandomize=True, deadline=None, database=None)


@pytest.mark.parametrize(
    ("tex", "markdown"),
    [
        ("\\section*{Input}\r\nOne\r\nline.\r\n\r\nTwo.", "## Input\n\nOne line.\n\nTwo."),
        (r"\begin{Output}A line.\end{Output}", "## Output\n\nA line."),
        (r"\emph{a} {\bf b} \texttt{--c\_d} {\tt e}", "*a* **b** `--c_d` `e`"),
        (r"\textbf{注意：}这里", "<strong>注意：</strong>这里"),
        ("``a'' -- b --- c~d\\ldots", "“a” – b — c\u00a0d…"),
        (r"G\"odel, \AA{}ngstr\"{o}m, \v{S}, na\"\i ve, \ss", "Gödel, Ångström, Š, naïve, ß"),
        ("a % no\nb 5\\% c%\n  d\n% no\n\ne", "a b 5% cd\n\ne"),
        (r"a\iffalse no\fi \begin{comment}no\end{comment}b", "a b"),
        (r"$ 1 \le n_i $ \(a\) \[ b \] $$c$$", "$1 \\le n_i$ $a$\n\n$$b$$\n\n$$c$$"),
        (r"$a \text{ if $b$}$", r"$a \text{ if }b\text{}$"),
        (r"\begin{align*}a&=1\label{x}\end{align*}", r"$$\begin{aligned} a&=1 \end{aligned}$$"),
        (r"\newcommand{\N}{10^5}\newcommand\v[2][x]{#1_#2}$\v{i}\le\N$", r"$x_i\le10^5$"),
        (r"\def\name#1{\textbf{#1}}\name{Rex} runs", "**Rex** runs"),
        (r"\unknown{kept} \vspace{1cm}\textcolor{red}{too}", "kept too"),
        ("\\begin{verbatim}\n # %$\\a\n```\n\\end{verbatim}", "````\n # %$\\a\n```\n````"),
        ("\\begin{lstlisting}[language=C]\n{a}\n\\end{lstlisting}", "```\n{a}\n```"),
        (r"\verb|a%{| \lstinline{b}", "`a%{` `b`"),
        (r"\parindent=0pt \vskip 3mm \pounds 5, `it's \verb|a|'", "£5, ‘it's `a`’"),
        (
            r"\begin{tabular}{l}\cmidrule(l){1-2}\begin{tabular}{l}a\\b\end{tabular}\end{tabular}",
            "| a<br>b |\n| --- |",
        ),
        (r"\InputFile a \OutputFile b \Note c", "## Input\n\na\n\n## Output\n\nb\n\n## Note\n\nc"),
        (
            r"\t{a--b} \bf{c} d \it{e} \tt{f} \s{g} $\t{h}$",
            r"`a--b` **c** d *e* `f` <s>g</s> $\texttt{h}$",
        ),
        (r'<<\t{a<<b}>>~--- c "--- d', "«`a<<b`»\u00a0— c — d"),
        (r"\epigraph{To be.}{A poet}So", "> To be.\n> \n> *A poet*\n\nSo"),
        (r"$$$a_i$$$, $b$$c$ $$$$$$d$$$$$$", "$a_i$, $b$<!---->$c$\n\n$$d$$"),
        ("\\problemname\nKept", "Kept"),
        (r"""\symbol{65}\symbol{"42}\symbol{'103}\char68 \char`\%\symbol{0}""", "ABCD%"),
        (r"\ifplastex a\iffalse b\else c\fi\else d\ifx ef\else g\fi h\fi i", "a c i"),
        (r"\newif\ifeasy\ifeasy a\else b\fi\easytrue\ifeasy c\else d\fi", "b c"),
        (r"{\tt `Q'} \texttt{``a b''} \texttt{`}", "`‘Q’` `“a b”` `` ` ``"),
        (r"a\footnote{b}.", "a[^1].\n\n[^1]: b"),
        (r"\href{https://example.edu/~a%20b}{c}", "[c](https://example.edu/~a%20b)"),
        (r"1. *a* <b> [c](d) \$5\$", r"1\. \*a\* \<b\> \[c\](d) \$5\$"),
        (
            r"\begin{enumerate}\item a \begin{itemize}\item[b] c\end{itemize}"
            r"\item d\end{enumerate}",
            "1. a\n\n   - **b** c\n2. d",
        ),
        (
            r"\begin{tabular}{|c|p{2cm}|r|}\hline a & b & c\\ \hline"
            r"\multicolumn{2}{c}{$|s|$} & 1\\\hline\end{tabular}",
            "| a | b | c |\n| :-: | --- | --: |\n| $\\|s\\|$ |  | 1 |",
        ),
    ],
)
def test_converts(tex, markdown):
    assert latex_to_markdown(tex).markdown == markdown + "\n"


def test_title_images_and_what_is_left_out():
    statement = latex_to_markdown(
        r"""\problemname{Cats \& \emph{Dogs}}
        \illustration{0.3}{dog.jpg}{A dog} See Figure~\ref{f}. \input{table.tex}
        \begin{figure}[h]\centering\includegraphics[width=3cm]{map}\caption{A map}\label{f}
        \end{figure} \includegraphics{../secret.png}""",
        files=["map.png", "dog.jpg"],
    )
    assert statement.title == "Cats & Dogs"
    assert statement.images == ("dog.jpg", "map.png")
    assert statement.markdown == (
        '<img src="dog.jpg" alt="dog.jpg" width="30%">\n\n*A dog*\n\n'
        "See Figure\u00a01.\n\n"
        '<img src="map.png" alt="map.png" width="113">\n\n*A map*\n'
    )
    assert "table.tex" in statement.notes[0].en
    assert "secret.png" in statement.notes[1].en


@pytest.mark.parametrize(
    ("tex", "markdown"),
    [
        (r"\includegraphics[scale=0.5]{a}", '<img src="a.png" alt="a.png" width="200">'),
        (r"\includegraphics[height=1in]{a}", '<img src="a.png" alt="a.png" height="96">'),
        (r"\graphicspath{{x/}{./figs/}}\includegraphics{b}", "![figs/b.jpg](figs/b.jpg)"),
        (
            r"\begin{minipage}[t]{.5\textwidth}\includegraphics[width=0.8\linewidth]{a}"
            r"\end{minipage}",
            '<img src="a.png" alt="a.png" width="40%">',
        ),
    ],
)
def test_pictures_are_found_and_keep_their_size(tex, markdown):
    statement = latex_to_markdown(tex, ["a.png", "figs/b.jpg"], {"a.png": 400}.get)
    assert statement.markdown == markdown + "\n"


def test_formulas_stay_formulas_next_to_digits_and_each_other():
    page = Page(rendered(latex_to_markdown(r"2$^a$3 \(b\)\(c\)").markdown))
    assert (page.tags.count("math"), page.text) == (3, "2a3 bc")


@pytest.mark.parametrize(
    "tex",
    [
        r"\def\a{\a\a}\a",
        r"\def\a#1{\a{#1#1}}\a{b}",
        "{" * 3000,
        r"\begin{quote}" * 500,
        r"\def\a{" + "b" * 40_000 + r"\a}\a",
    ],
    ids=["doubling", "growing", "braces", "environments", "long"],
)
def test_endless_input_ends(tex):
    assert "end" in latex_to_markdown(tex + " end").markdown


def test_a_huge_statement_is_refused():
    with pytest.raises(TooLargeError, match="100,000"):
        latex_to_markdown("a" * 100_001)


FRAGMENTS = [*"\\{}[]$&#%^_~*`'\"<>|!-+=.:()1a 学", "--", "1. ", "<br>", "&amp;", "\\input"]


@QUICK
@given(st.lists(st.sampled_from(FRAGMENTS), min_size=1), st.sampled_from(["{}", "**a{}a**"]))
def test_literal_text_survives_both_directions(fragments, frame):
    text = " ".join("".join(fragments).split())
    markdown = frame.format(re.sub(r"[!-/:-@\[-`{-~]", r"\\\g<0>", text))
    back = latex_to_markdown(markdown_to_latex(markdown, text))
    assert (back.title or "") == text
    assert rendered(back.markdown) == rendered(markdown)


COMMANDS = ["emph", "tt", "bf", "item", "footnote", "section", "href", "def", "newcommand", "'"]
SOUP = [*FRAGMENTS, "\n\n", *(f"\\{name} " for name in COMMANDS)] + [
    f"\\{edge}{{{name}}}" for edge in ("begin", "end") for name in ("tabular", "itemize", "align")
]


@QUICK
@given(st.lists(st.sampled_from(SOUP), max_size=40).map("".join))
def test_broken_input_never_raises(text):
    assert "<script" not in rendered(latex_to_markdown(text).markdown) + rendered(text)
    assert markdown_to_latex(text, "A").startswith("\\problemname{A}")


@pytest.mark.parametrize(
    ("markdown", "tex"),
    [
        ("$a_i \\le 9$", "$a_i \\le 9$"),
        ("$\\text{\\input{a}}$", "\\texttt{\\textbackslash{}text"),
        ("```\n\\end{verbatim}\n```", "\\texttt{\\textbackslash{}end\\{verbatim\\}}"),
        ("![a](map.png) ![b](https://example.edu/b.png)", "{map.png} b"),
        ("a[^n]\n\n[^n]: b", "a\\footnote{b}"),
        ("[a](https://example.edu/#b)", "\\href{https://example.edu/\\#b}{a}"),
    ],
)
def test_exports(markdown, tex):
    assert tex in markdown_to_latex(markdown, "A")


@pytest.mark.parametrize("path", sorted(PROBLEMS_DIR.glob("*/statement*.md")), ids=str)
def test_the_bundled_statements_survive_export_and_import(path):
    markdown = path.read_text()
    back = latex_to_markdown(markdown_to_latex(markdown, "A")).markdown
    assert Page(rendered(back)).text.split() == Page(rendered(markdown)).text.split()
