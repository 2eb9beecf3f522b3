"""Prepares a statement's HTML for the parser.

Problem banks mix HTML with BBCode, Markdown and plain text such as `a<b`. What comes out is HTML
alone, and so bounded that no parser's time or memory can run away with it.
"""

import html
import re

from app.domain.errors import TooLargeError
from app.domain.wording import say

# An HTML5 parser's time grows with the square of the nesting.
MAX_TAGS = 20_000
FLAGS = re.IGNORECASE | re.DOTALL

# What holds no HTML. Each alternative either ends at the end of the text or at its next opener.
OPAQUE = re.compile(
    r"""
    <!--.*?(?:-->|\Z)
    | <(?:!doctype|!\[(?:if|endif)|\?xml)[^<>]*+>
    | </[a-z]\w*+[^\w\s>:-][^>]{0,1000}+> | <(?:="")?[ ]span="">  # an editor's, after a<b
    | <(?P<raw>script|style)\b(?P<attributes>[^<>]*+)>(?P<code>.*?)(?:</(?P=raw)\s*+>|\Z)
    | \[(?P<bb>md|code)(?:[ =][^][]*+)?\](?P<held>(?:(?!\[/?(?P=bb)\b).)*+)\[/(?P=bb)\]
    | <(?P<island>span|div)\s++class=["']?md(?:\s[^<>]*+|["'][^<>]*+)?>
    """,
    FLAGS | re.VERBOSE,
)
# HUSTOJ's filter breaks up words such as "base" and "script" with this.
WORD_BREAKER = re.compile(r"(?<=[a-zA-Z]{2})<x>(?=[a-zA-Z]{2})")
ATTRIBUTE = re.compile(r"""([a-zA-Z_][\w:.-]*+)(\s*+=\s*+(?:"[^"]*+"|'[^']*+'|[^\s"'<>]++))?""")
TAG_OR_SIGN = re.compile(
    r"<(?:(?P<slash>/?)(?P<name>[a-zA-Z][a-zA-Z0-9:-]{0,40}+)"
    rf"(?P<attributes>(?:(?:\s++|(?<=[\"']);?){ATTRIBUTE.pattern}){{0,50}}+)[\s;]*+/?>)?"
)
CLOSED = re.compile(r"</([a-z][a-z0-9:-]*+)\s*+>")
# Authors leave these open. Any other is a tag only if it is also closed, so `set<int>` is text.
LEFT_OPEN = re.compile(
    r"br|hr|img|p|li|[uod]l|d[dt]|t[dhr]|table|tbody|thead|col|div|span|font|center|pre|strong|h[1-6]"
    r"|html|head|body|meta|wbr|embed|\w+:\w+"
)
# The parser opens these again in each later paragraph, up to three of each that differ.
FORMATTING = re.compile(r"[bisu]|big|code|em|nobr|small|strike|strong|tt")
# The parser would read all that follows these as text, or drop it.
RENAMED = {"font": "span", "xmp": "pre", "textarea": "pre", "plaintext": "pre", "frameset": "div"}
BBCODE = {
    "b": "b",
    "u": "u",
    "sup": "sup",
    "sub": "sub",
    "quote": "blockquote",
    "font": "span",
    "color": "span",
    "size": "span",
    "list": "ul",
    "ul": "ul",
    "ol": "ol",
    "li": "li",
    "table": "table",
    "tr": "tr",
    "td": "td",
    "th": "th",
    "url": "a",
    "img": "img",
}


def as_html(source: str) -> str:
    text = _with_opaque_parts_escaped(WORD_BREAKER.sub("", source))
    for name in BBCODE if "[/" in text else ():
        pair = rf"\[({name})(?:[ =]([^][]*+))?\]((?:(?!\[/?{name}[] =]).)*+)\[/{name}\]"
        text = re.sub(pair, _from_bbcode, text, flags=FLAGS)
    return _with_stray_signs_escaped(text)


def _with_opaque_parts_escaped(source: str) -> str:
    """A Markdown island becomes `<div class="md">` around its source as text."""
    parts, position = [], 0
    while match := OPAQUE.search(source, position):
        parts.append(source[position : match.start()])
        position = match.end()
        if match["island"]:
            end, after = _closer(source, match["island"], position)
            parts.append(f'<div class="md">{_as_text(source[position:end])}</div>')
            position = after
        elif (match["bb"] or "").lower() == "md":
            parts.append(f'<div class="md">{_as_text(match["held"])}</div>')
        elif match["bb"]:
            code = html.unescape(re.sub(r"<br\s*+/?>\n?", "\n", match["held"]))
            parts.append(f"<pre>{_as_text(code)}</pre>")
        elif "math/tex" in (match["attributes"] or ""):
            display = "block" if "display" in match["attributes"] else "inline"
            latex = _as_text(match["code"])
            parts.append(f'<math class="script" display="{display}" alttext="{latex}"></math>')
    return "".join([*parts, source[position:]])


def _closer(source: str, name: str, position: int) -> tuple[int, int]:
    """Where the element that is open at `position` has its end tag."""
    depth = 1
    for tag in re.compile(rf"<(/?){name}\b[^<>]*+>", FLAGS).finditer(source, position):
        if not (depth := depth + (-1 if tag[1] else 1)):
            return tag.span()
    return len(source), len(source)


def _as_text(text: str) -> str:
    return html.escape(text).replace("[", "&#91;")


def _from_bbcode(match: re.Match[str]) -> str:
    tag, value, inner = BBCODE[match[1].lower()], match[2] or "", match[3]
    if tag == "img":
        size = re.search(r"[0-9]{1,4}", value)
        return f'<img src="{_address(inner)}" width="{size[0] if size else ""}">'
    if tag == "a":
        return f'<a href="{_address(value or inner)}">{inner}</a>'
    if tag in ("ul", "ol"):
        inner = inner.replace("[*]", "<li>")
    return f"<{tag}>{inner}</{tag}>"


def _address(text: str) -> str:
    return _as_text(html.unescape(text).strip("\"' \n"))


def _with_stray_signs_escaped(text: str) -> str:
    closed, count = set(CLOSED.findall(text.lower())), 0

    def rewritten(match: re.Match[str]) -> str:
        nonlocal count
        name = (match["name"] or "").lower()
        if not name or not _is_tag(name, match["attributes"], closed):
            return match[0].replace("<", "&lt;")
        if (count := count + 1) > MAX_TAGS:
            cause = say("An HTML statement may have at most {most:,} tags.")
            raise TooLargeError("statement-size", cause, most=MAX_TAGS)
        rest = match[0][match.end("name") - match.start() :]
        if FORMATTING.fullmatch(name):
            rest = " hidden>" if re.search(r"display:\s*+none", rest) else ">"
        return f"<{match['slash']}{RENAMED.get(name, name)}{rest}"

    return TAG_OR_SIGN.sub(rewritten, text)


def _is_tag(name: str, attributes: str, closed: set[str]) -> bool:
    found = ATTRIBUTE.findall(attributes)
    if len(name) == 1 and any(not value and "-" not in key for key, value in found):
        return False  # a<b and c>d
    return name in closed or bool(LEFT_OPEN.fullmatch(name)) or '="' in attributes
