"""Store the encoding of each source, as schema 0009's release read it.

That release guessed the encoding each time it compiled a file, by other rules than later ones use.
Its rules are kept below, so that a rejudge reads the same text and gives the same verdict.
"""

import codecs
import hashlib
import json
import re
import unicodedata
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import islice
from typing import Any

import chardet
import sqlalchemy as sa
from alembic import op

revision = "0011"
down_revision = "0010"

CHUNK_BYTES = 2**20
CODE = re.compile(r".*\.([cCh]|cpp|cc|cxx|c\+\+|hh|hpp|hxx|py3?|java|c?js|go|rs)")
PROGRAM_FOLDERS = re.compile(r"(submissions|include|graders|\w*validators?)/")


def upgrade() -> None:
    op.add_column("submission_files", sa.Column("encoding", sa.Text()))
    _record_encodings()
    _convert_waiting_trials()
    _convert_package_programs()


def _record_encodings() -> None:
    """A submission's only file is code whatever its name. Of several, data files were not read."""
    sources = (
        "SELECT f.submission_id, f.position, f.name, c.data FROM submission_files f "
        "JOIN submissions s ON s.id = f.submission_id JOIN blob_chunks c ON c.sha256 = f.sha256 "
        "WHERE s.kind = 'source'"
    )
    found = [
        {"id": submission_id, "position": position, "codec": codec}
        for submission_id, position, name, data in _rows(sources)
        if (position == 0 or CODE.fullmatch(name)) and (codec := _codec_of(bytes(data))) != "utf-8"
    ]
    if found:
        own = "submission_id = :id AND position = :position"
        _run(f"UPDATE submission_files SET encoding = :codec WHERE {own}", found)


def _convert_waiting_trials() -> None:
    waiting = "SELECT f.trial_id, f.position, f.name, f.data FROM trial_files f JOIN trials t "
    for trial_id, position, name, data in list(
        _rows(waiting + "ON t.id = f.trial_id WHERE t.finished_at IS NULL")
    ):
        if position == 0 or CODE.fullmatch(name):
            values = {"id": trial_id, "position": position, "data": _as_utf8(bytes(data))}
            _run(
                "UPDATE trial_files SET data = :data WHERE trial_id = :id AND position = :position",
                values,
            )


def _convert_package_programs() -> None:
    """Imports left code in some encodings as it was. It is now always stored as UTF-8."""
    files = _rows("SELECT DISTINCT path, sha256 FROM package_files WHERE path NOT LIKE 'data/%'")
    programs = [
        (path, old) for path, old in files if PROGRAM_FOLDERS.match(path) and CODE.fullmatch(path)
    ]
    for path, old in programs:
        parts = _run(
            "SELECT data FROM blob_chunks WHERE sha256 = :old ORDER BY position", {"old": old}
        )
        data = b"".join(parts.scalars())
        if _codec_of(data) == "utf-8":
            continue
        hashes = {"old": old, "new": _store(_as_utf8(data)), "path": path}
        _run("UPDATE package_files SET sha256 = :new WHERE sha256 = :old AND path = :path", hashes)
        # A revision's rules name their programs' files by hash.
        revisions = sa.table("revisions", sa.column("id"), sa.column("checker", sa.JSON()))
        named = revisions.select().where(sa.cast(revisions.c.checker, sa.Text).contains(old))
        for revision_id, rules in op.get_bind().execute(named).all():
            changed = json.loads(json.dumps(rules).replace(old, hashes["new"]))
            own = revisions.update().where(revisions.c.id == revision_id)
            op.get_bind().execute(own.values(checker=changed))


def _store(data: bytes) -> str:
    key = {"key": hashlib.sha256(data).hexdigest()}
    once = " ON CONFLICT DO NOTHING"
    _run("INSERT INTO blobs (sha256, size) VALUES (:key, :size)" + once, key | {"size": len(data)})
    for position, start in enumerate(range(0, len(data), CHUNK_BYTES)):
        chunk = {"position": position, "data": data[start : start + CHUNK_BYTES]}
        _run(
            "INSERT INTO blob_chunks (sha256, position, data) VALUES (:key, :position, :data)"
            + once,
            key | chunk,
        )
    return key["key"]


def _run(statement: str, values: Any) -> sa.CursorResult[Any]:
    return op.get_bind().execute(sa.text(statement), values)


def _rows(query: str) -> Iterator[Any]:
    yield from op.get_bind().execute(sa.text(query).execution_options(yield_per=200))


def _as_utf8(data: bytes) -> bytes:
    return data.decode(_codec_of(data), "replace").removeprefix("\ufeff").encode()


def _codec_of(data: bytes) -> str:
    """Each legacy encoding is asked how odd the text is in it, and chardet decides a tie."""
    for mark, codec in _BYTE_ORDER_MARKS:
        if data.startswith(mark):
            return codec
    if wide_codec := _guess_wide_codec(data[:_SAMPLE_BYTES]):
        return wide_codec
    try:
        text = data.decode("utf-8")
    except UnicodeDecodeError:
        return _best_candidate(_non_ascii_words(data)).codec
    return _GB18030.codec if _is_utf8_by_chance(text, data) else "utf-8"


_SAMPLE_BYTES = 8192
_SAMPLE_WORDS = 400
_FEW_CHARACTERS = 16
_REPLACEMENT = "\ufffd"

# UTF-32 comes first: its little-endian mark starts with that of UTF-16.
_BYTE_ORDER_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
    (codecs.BOM_UTF8, "utf-8-sig"),
    ("\ufeff".encode("gb18030"), "gb18030"),
)


def _guess_wide_codec(head: bytes) -> str | None:
    """UTF-16 or UTF-32 without a BOM, known by the zero bytes of its ASCII characters."""
    if b"\0" not in head:
        return None
    ascii_counts: dict[str, int] = {}
    for codec in ("utf-32-le", "utf-32-be", "utf-16-le", "utf-16-be"):
        try:
            text = codecs.getincrementaldecoder(codec)().decode(head)
        except UnicodeDecodeError:
            continue
        count = sum(map(str.isascii, text))
        # A BOM further on means that UTF-16 was appended to something else.
        if count >= max(2, len(text) / 10) and not re.search("[\0-\x08\ufeff\ufffe]", text):
            ascii_counts[codec] = count
    return max(ascii_counts, key=ascii_counts.__getitem__, default=None)


def _non_ascii_words(data: bytes) -> bytes:
    """A bounded sample of the words that tell encodings apart, one a line."""
    words = []
    for match in islice(re.finditer(rb"[\x80-\xff][!-\xff]*", data), _SAMPLE_WORDS):
        start = match.start()
        before = re.split(rb"[^A-Za-z]", data[max(0, start - 8) : start])[-1]
        words.append(before + data[start : min(match.end(), start + _SAMPLE_BYTES)])
    return b"\n".join(words)[:_SAMPLE_BYTES] + b"\n"


# Oddness is counted per non-ASCII byte, so that it compares across encodings.
_UNUSUAL = 0.5
_ODD = 1.0
_BROKEN = 2.0


def _is_ascii_letter(character: str) -> bool:
    return character.isascii() and character.isalpha()


def _double_byte_oddness(codec: str, everyday_bytes: bytes, text: str) -> float:
    everyday = re.compile(everyday_bytes)
    oddness = 0.0
    for match in re.finditer(r"[^\0-\x7f]", text):
        character, place = match[0], match.start()
        encoded = character.encode(codec, "replace")
        size = sum(byte > 0x7F for byte in encoded)
        if character == _REPLACEMENT or "\ue000" <= character <= "\uf8ff":
            oddness += _BROKEN * max(size, 1)
        elif not everyday.fullmatch(encoded):
            oddness += size * (_UNUSUAL if len(encoded) == 2 else _ODD)
        elif size == 1 and _is_ascii_letter(chr(encoded[-1])):
            # Alone in a Latin word, this is more likely a curly quote and the letter after it.
            around = text[place - 1 : place] + text[place + 1 : place + 2]
            if around.isascii() and any(map(str.isalpha, around)):
                oddness += _UNUSUAL
    return oddness


_TYPOGRAPHY = "\xa0‘’“”„«»…–—•·×°±²§©€£¿¡"
# What editors leave in long runs: indentation and dots.
_FILLERS = "\xa0…"


def _single_byte_oddness(is_usual_word: Callable[[str], bool], text: str) -> float:
    oddness = _BROKEN * text.count(_REPLACEMENT)
    for word in re.findall(r"[^\W\d_]+", text):
        if not word.isascii() and not is_usual_word(word):
            oddness += _ODD * sum(not letter.isascii() for letter in word)
    for sign in re.findall(r"[^\0-\x7f]", text):
        if not sign.isalpha() and sign not in _TYPOGRAPHY:
            oddness += _ODD
    # Both are what half of a double-byte character looks like.
    oddness += _UNUSUAL * len(re.findall(r"[^\0-\x7f]\\\n", text))
    return oddness + _UNUSUAL * len(re.findall(rf"[°±²§£¿¡·×•][^\0-\x7f{_FILLERS}]", text))


def _has_usual_case(word: str) -> bool:
    return word.islower() or word.isupper() or word.istitle()


def _is_western_word(word: str) -> bool:
    if len(word) == 1:
        return word.lower() in "àáåèéíóöø"
    return (
        any(map(str.isascii, word))
        and _has_usual_case(word)
        and not re.search(r"[^\0-\x7f]{3}|[ƒˆªºµ]", word)
    )


def _is_cyrillic_word(word: str) -> bool:
    return _has_usual_case(word) and re.fullmatch("[А-яЁёЄєІіЇї]+", word) is not None


def _damaged_utf8_oddness(text: str) -> float:
    # Legacy text forms two-byte sequences by chance, and longer ones hardly ever.
    by_chance = len(re.findall("[\u0100-\u03ff\u0460-\u07ff]", text))
    return _BROKEN * (text.count(_REPLACEMENT) + by_chance)


@dataclass(frozen=True)
class _Candidate:
    codec: str
    oddness: Callable[[str], float]
    single_byte: bool = False
    # Multiplies chardet's confidence: how common the encoding is among our users.
    weight: float = 1.0

    def decode(self, data: bytes) -> str:
        if self.single_byte:
            # A full table, since the error handler is slow on millions of undefined bytes.
            table = bytes(range(256)).decode(self.codec, "replace")
            return codecs.charmap_decode(data, "strict", table)[0]
        # Without padding, a sequence that is cut off takes the file's last bytes with it.
        return (data + b"\n\n\n").decode(self.codec, "replace")[:-3]


def _double_byte(codec: str, everyday: bytes, weight: float = 1.0) -> _Candidate:
    return _Candidate(codec, partial(_double_byte_oddness, codec, everyday), weight=weight)


def _single_byte(codec: str, is_usual_word: Callable[[str], bool]) -> _Candidate:
    return _Candidate(codec, partial(_single_byte_oddness, is_usual_word), single_byte=True)


# The byte patterns are each standard's punctuation and its first level of everyday characters.
_GB18030 = _double_byte("gb18030", rb"[\xa1\xa3\xb0-\xd7][\xa1-\xfe]", weight=4.0)
_CANDIDATES = (
    _GB18030,
    _single_byte("cp1252", _is_western_word),
    _double_byte("big5hkscs", rb"[\xa1\xa2\xa4-\xc6][\x40-\xfe]"),
    _double_byte("cp932", rb"[\x81-\x83\x88-\x98][\x40-\xfc]"),
    _double_byte("cp949", rb"[\xa1\xa3\xb0-\xc8][\xa1-\xfe]"),
    _single_byte("cp1251", _is_cyrillic_word),
    _Candidate("utf-8", _damaged_utf8_oddness),
)


def _is_utf8_by_chance(text: str, data: bytes) -> bool:
    """Some Chinese words, such as 状态 in GBK, are valid UTF-8: a jumble of rare scripts."""
    if text.isascii() or len(data) - len(text) > _FEW_CHARACTERS:
        return False
    if re.search("[^\0-\u07ff]", text) or _GB18030.oddness(_GB18030.decode(_non_ascii_words(data))):
        return False
    return any(
        re.search("[\u0360-\u037f]", word)
        or (
            re.search("[\u0180-\u0385\u0460-\u07ff]", word)
            and len({unicodedata.name(character, "?").split()[0] for character in word}) > 1
        )
        for word in re.findall(r"[^\0-\x7f]+", text)
    )


def _best_candidate(sample: bytes) -> _Candidate:
    oddness = {each: each.oddness(each.decode(sample)) for each in _CANDIDATES}
    least = min(oddness.values())
    finalists = [each for each in _CANDIDATES if oddness[each] == least]
    if len(finalists) == 1:
        return finalists[0]
    # Spaces, dots and full-width letters alone give chardet no language to go by.
    if _GB18030 in finalists and not re.search("[\u4e00-\u9fff]", _GB18030.decode(sample)):
        return _GB18030

    guesses = chardet.detect_all(
        sample,
        ignore_threshold=True,
        compat_names=False,
        include_encodings=[each.codec for each in finalists],
        no_match_encoding=finalists[0].codec,
    )
    confidence = {guess["encoding"]: guess["confidence"] for guess in guesses}
    # Below this, chardet's order is noise and the order of the candidates decides.
    noise = 0.03
    return max(finalists, key=lambda each: each.weight * max(confidence.get(each.codec, 0), noise))
