"""Lets a Java or Kotlin program have any class name and package."""

import re
import struct
from collections.abc import Iterator, Mapping
from pathlib import PurePosixPath

# Comments and literals are matched whole, so that a brace or a word inside one does not count.
TOKEN = re.compile(
    r'''//[^\n]*|/\*.*?(?:\*/|\Z)|"""(?:\\.|[^\\])*?(?:"""|\Z)'''
    r"""|"(?:\\.|[^"\\\n])*+"?|'(?:\\.|[^'\\\n])*+'?|(?P<code>[\w$]+|[{}();])""",
    re.DOTALL,
)
TYPE_KEYWORDS = frozenset({"class", "interface", "enum", "record"})
MAX_NAME_BYTES = 200

# The class file format: JVM specification, chapter 4.
UTF8_TAG = 1
WIDE_TAGS = (5, 6)
CONSTANT_SIZES = {3: 4, 4: 4, 5: 8, 6: 8, 7: 2, 8: 2, 9: 4, 10: 4, 11: 4, 12: 4, 15: 3, 16: 2}
CONSTANT_SIZES |= {17: 4, 18: 4, 19: 2, 20: 2}
PUBLIC_STATIC = 0x0009
WITH_ARGUMENTS, WITHOUT_ARGUMENTS = b"([Ljava/lang/String;)V", b"()V"


def public_type(source: str) -> str | None:
    """The name of the top-level public type, after which javac wants the file named."""
    depth, is_public, name_is_next = 0, False, False
    for match in TOKEN.finditer(source):
        token = match["code"]
        if token in ("{", "("):
            depth += 1
        elif token in ("}", ")"):
            depth -= 1
        elif token is None or depth:
            continue
        elif name_is_next:
            return token if token != ";" and len(token.encode()) <= MAX_NAME_BYTES else None
        elif token == "public":
            is_public = True
        elif token in TYPE_KEYWORDS:
            name_is_next = is_public
    return None


def class_of_file(source_name: str) -> str:
    """Kotlin puts the functions of sum.kt into the class SumKt."""
    path = PurePosixPath(source_name)
    if path.suffix != ".kt":
        return path.stem
    name = re.sub(r"\W|^(?=\d)", "_", path.stem)
    return f"{name[:1].upper()}{name[1:]}Kt"


def entry_point(class_files: Mapping[str, bytes], source_name: str) -> str | None:
    """The class to start. Among several, a classic main wins, then the public class, then Main."""
    file_class = class_of_file(source_name)
    candidates = []
    for path, content in class_files.items():
        name = path.removesuffix(".class").replace("/", ".")
        simple = name.rpartition(".")[2]
        for flags, signature in _main_methods(content):
            is_classic = flags & PUBLIC_STATIC == PUBLIC_STATIC and signature == WITH_ARGUMENTS
            rank = (not is_classic, simple != file_class, simple != "Main", "$" in simple)
            candidates.append((rank, name))
    return min(candidates)[1] if candidates else None


class _Reader:
    def __init__(self, data: bytes) -> None:
        self._data = data
        self._offset = 0

    def take(self, size: int) -> bytes:
        self._offset += size
        return self._data[self._offset - size : self._offset]

    def numbers(self, layout: str) -> tuple[int, ...]:
        return struct.unpack(f">{layout}", self.take(struct.calcsize(f">{layout}")))

    def number(self, layout: str) -> int:
        return self.numbers(layout)[0]


def _main_methods(class_file: bytes) -> Iterator[tuple[int, bytes]]:
    """The access flags and signature of each method that some Java version can start."""
    reader = _Reader(class_file)
    reader.take(8)
    texts = _read_constants(reader)
    reader.take(6)
    reader.take(2 * reader.number("H"))
    _read_members(reader)
    for flags, name, signature in _read_members(reader):
        if texts[name] == b"main" and texts[signature] in (WITH_ARGUMENTS, WITHOUT_ARGUMENTS):
            yield flags, texts[signature]


def _read_constants(reader: _Reader) -> dict[int, bytes]:
    texts, index, count = {}, 1, reader.number("H")
    while index < count:
        tag = reader.number("B")
        if tag == UTF8_TAG:
            texts[index] = reader.take(reader.number("H"))
        else:
            reader.take(CONSTANT_SIZES[tag])
        index += 2 if tag in WIDE_TAGS else 1
    return texts


def _read_members(reader: _Reader) -> list[tuple[int, int, int]]:
    members = []
    for _ in range(reader.number("H")):
        flags, name, signature, attributes = reader.numbers("HHHH")
        for _ in range(attributes):
            reader.take(reader.numbers("HI")[1])
        members.append((flags, name, signature))
    return members
