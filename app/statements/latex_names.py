"""What LaTeX's commands and environments mean for a statement."""

import re
import unicodedata
from functools import cache

from pylatexenc.latex2text import get_default_latex_context_db  # type: ignore[import-untyped]

STYLES = {"emph": "em", "textit": "em", "textsl": "em", "textbf": "strong", "texttt": "code"}
STYLES |= {"underline": "u", "uline": "u", "sout": "s", "path": "code"}
STYLES |= {"textsuperscript": "sup", "textsubscript": "sub"}
# Polygon's.
STYLES |= {"t": "code", "s": "s"}
# These last until their group ends.
SWITCHES = {"em": "em", "it": "em", "itshape": "em", "sl": "em", "slshape": "em"}
SWITCHES |= {"bf": "strong", "bfseries": "strong", "tt": "code", "ttfamily": "code"}
HEADINGS = {"chapter": 2, "section": 2, "subsection": 3, "subsubsection": 4, "paragraph": 5}
# The sections of Polygon's olymp.sty.
SECTIONS = {"InputFile": "Input", "OutputFile": "Output"}
SECTIONS |= {name: name for name in ("Interaction", "Scoring", "Specification", "Constraints")}
SECTIONS |= {name: name for name in ("Note", "Notes", "Example", "Examples", "Illustration")}
SECTIONS |= {name: name for name in ("Explanation", "Explanations", "Subtasks")}
ACCENTS = {"`": "\u0300", "'": "\u0301", "^": "\u0302", "~": "\u0303", "=": "\u0304"}
ACCENTS |= {"u": "\u0306", ".": "\u0307", '"': "\u0308", "r": "\u030a", "H": "\u030b"}
ACCENTS |= {"v": "\u030c", "d": "\u0323", "c": "\u0327", "k": "\u0328", "b": "\u0331"}
SYMBOLS = {character: character for character in "#$%&_{} "} | {
    "\n": " ",
    ",": "\u202f",
    "-": "",
    "/": "",
    "@": "",
    "textbackslash": "\\",
    "textasciicircum": "^",
    "textasciitilde": "~",
    "textasciigrave": "`",
    "textquotedbl": '"',
    "textquotesingle": "'",
    "textless": "<",
    "textgreater": ">",
    "textbar": "|",
    "textunderscore": "_",
    "pounds": "£",
    "euro": "€",
    "today": "",
    "LaTeX": "LaTeX",
    "TeX": "TeX",
}
# The arguments that are layout and not text: * a star, [ an optional one, { a required one.
LAYOUT_ARGUMENTS = {
    name: signature
    for signature, names in {
        "{": "label pagestyle thispagestyle phantom hphantom vphantom cline lstset hypersetup "
        "usetikzlibrary selectlanguage index hyphenation linespread",
        "*{": "vspace hspace",
        "[{": "documentclass usepackage color textcolor colorbox cellcolor rowcolor parbox "
        "scalebox rotatebox raisebox",
        "{{": "setlength addtolength setcounter addtocounter resizebox fontsize multicolumn "
        "multirow exmpfile",
        "[{{": "rule wraptable",
        "{{{": "definecolor",
        "{[[{{": "newenvironment renewenvironment",
        "[[": "makebox framebox",
        "[": "figure figure* table table* itemize enumerate description caption footnote "
        "subfloat pagebreak linebreak",
    }.items()
    for name in names.split()
}
LAYOUT_ARGUMENTS |= dict.fromkeys(HEADINGS, "*[") | {"\\": "*[", "multicols": "{"}
LAYOUT_ARGUMENTS |= {"includegraphics": "*", "lstinputlisting": "["}
# These are followed by their width.
BOXES = {"minipage": "[[[", "subfigure": "[", "wrapfigure": "[{["}
LAYOUT_ARGUMENTS |= BOXES
LAYOUT_ARGUMENTS |= {"tabular": "[", "longtable": "[", "tabularx": "{[", "tabular*": "{["}
# Followed by a length without braces, as in `\vskip 3mm` and `\parindent=0pt`.
LENGTHS = {"vskip", "hskip", "kern", "parindent", "parskip", "itemsep", "tabcolsep"}
CHARACTER_CODE = re.compile(r"""[0-9]{1,7}|"[0-9A-F]{1,6}|'[0-7]{1,7}|`.?""")
LENGTH = re.compile(r"=?-?[\d.]+(?:pt|mm|cm|em|ex|in)")
TABLES = {"tabular", "tabular*", "tabularx", "longtable"}
DRAWINGS = {"tikzpicture", "picture", "pspicture"}
READS_A_FILE = {"input", "include", "verbatiminput", "VerbatimInput", "lstinputlisting"}
READS_A_FILE |= {"displaysample", "displaysampleinteraction", "includesample"}
# Each becomes this environment inside a displayed formula, or none.
MATHS = {"equation": "", "displaymath": "", "align": "aligned", "flalign": "aligned"}
MATHS |= {"eqnarray": "aligned", "gather": "matrix", "multline": "matrix"}
NOT_FOR_MATHML = re.compile(r"\\label\{[^{}]*\}|\\(?:nonumber|notag|ensuremath|xspace)\b")


@cache
def symbols() -> dict[str, str]:
    specs = get_default_latex_context_db().iter_macro_specs()
    known = {spec.macroname: spec.simplify_repl for spec in specs}
    return {
        name: text.replace("\n", " ")
        for name, text in known.items()
        if isinstance(text, str) and "%" not in text and name not in LAYOUT_ARGUMENTS
    } | SYMBOLS


def character(code: str) -> str:
    """Of a number as TeX writes it: 92, "5C, '134 or `\\a."""
    if code.startswith("`"):
        return code[-1]
    try:
        found = chr(int(code.lstrip("\"'"), {'"': 16, "'": 8}.get(code[:1], 10)))
    except (ValueError, OverflowError):
        return ""
    return found if found.isprintable() else ""


def accented(command: str, letters: str) -> str:
    if not letters:
        return "" if command.isalpha() else command
    base = {"ı": "i", "ȷ": "j"}.get(letters[0], letters[0])
    return unicodedata.normalize("NFC", base + ACCENTS[command]) + letters[1:]
