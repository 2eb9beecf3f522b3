"""Converts stored tests that were read in a wrong encoding, when an instructor asks for it."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import partial
from itertools import zip_longest
from typing import Literal

from pydantic import BaseModel, Field

from app.domain.errors import InvalidInputError
from app.domain.limits import KIB, MIB
from app.domain.permissions import Actor, Permission
from app.domain.text import printable, shown
from app.domain.wording import Wording, say
from app.files.encoding import UNICODE, Decoding, codec_named
from app.packages.files import File, Spool
from app.packages.tidying import KEPT, tidy, tidy_files
from app.services.core.context import Context
from app.services.importing import case_uploads, package_export
from app.services.problems import kinds, package_store

# The first release read whatever it could as GB2312, and stored the rest byte for byte.
FIRST_RELEASE_CODEC = "gb2312"
# What that codec has where GBK has a dash and a middle dot.
_OTHER_THAN_IN_GBK = re.compile("[\u2015\u30fb]")
_CHINESE = re.compile("[\u2015\u30fb\u4e00-\u9fff]")
_NOT_ASCII = re.compile(r"[^\0-\x7f]")
SHOWN_CHARACTERS = 80


class Correction(BaseModel, extra="forbid"):
    encoding: str | None = Field(
        default=None, description="That the files were really in.", examples=["windows-1251"]
    )
    read_as: str | None = Field(
        default=None, description="That an upload's note says they were converted from."
    )
    cases: list[int] | None = Field(default=None, description="Their ids. By default all.")
    dry_run: bool = Field(default=False, description="Only says what would change.")


class CorrectedFile(BaseModel):
    case_id: int = Field(description="The case that is retired for its corrected copy.")
    name: str
    part: Literal["input", "answer"]
    before: str = Field(description="Around the first difference.")
    after: str


class CorrectionView(BaseModel):
    items: list[CorrectedFile]
    dry_run: bool
    notes: list[str]
    warnings: list[str]


def correct_cases(context: Context, actor: Actor, slug: str, wanted: Correction) -> CorrectionView:
    """Makes a new version of the problem, so the earlier one can be restored."""
    actor.require(Permission.MANAGE_PROBLEMS, slug)
    if kinds.capabilities_by_slug(context, slug).case_upload == "maps":
        raise InvalidInputError("not-editable", "A grid problem's cases need no correction.")
    decoding = context.settings.decoding(actor.language, wanted.encoding)
    read_as = codec_named(wanted.read_as) if wanted.read_as else None
    if read_as and not decoding.named:
        raise InvalidInputError("no-encoding", "Also give the encoding that the files are in.")
    notes: list[Wording] = []
    warnings: list[Wording] = []
    with package_store.open_spool(context) as spool:
        snapshot = package_export.take(context, slug, spool)
        cases = dict(zip(snapshot.case_ids, snapshot.cases, strict=True))
        chosen = cases.keys() if wanted.cases is None else dict.fromkeys(wanted.cases).keys()
        if strays := chosen - cases.keys():
            raise InvalidInputError("no-case", "There is no case {id}.", id=min(strays))
        files = {
            file.sha256: file
            for each in chosen
            for file in (cases[each].input, cases[each].known_answer)
        }
        right, items = _corrected(files, decoding, read_as, spool), []
        for case_id in chosen:
            case = cases[case_id]
            parts = {"input": case.input, "answer": case.known_answer}
            for part, file in parts.items():
                if file.sha256 in right:
                    parts[part] = right[file.sha256]
                    texts = _first_difference(file, parts[part])
                    items.append(CorrectedFile(case_id=case_id, name=case.name, part=part, **texts))
            cases[case_id] = replace(case, input=parts["input"], answer=parts["answer"])
        if items and not wanted.dry_run:
            corrected = replace(snapshot, cases=list(cases.values()))
            changed = [cases[each.case_id] for each in items]
            with case_uploads.appending(
                context, actor, slug, corrected, spool, [], notes, warnings, tried=changed
            ):
                notes.append(say("Old verdicts stand until a rejudge."))
    return CorrectionView(
        items=items,
        dry_run=wanted.dry_run,
        notes=shown(notes, actor.language),
        warnings=shown(warnings, actor.language),
    )


def _corrected(
    files: Mapping[str, File], decoding: Decoding, read_as: str | None, spool: Spool
) -> dict[str, File]:
    """Those that change, by the hash that they had."""
    right, raw = {}, {}
    for key, file in files.items():
        text, changes = tidy(file, "utf-8", spool)
        if KEPT in changes:
            raw[key] = file
        else:
            right[key] = _read_again(text, decoding.named, read_as, spool) or text
    right |= tidy_files(raw, decoding, spool, [])
    return {key: file for key, file in right.items() if file.sha256 != key}


def _read_again(text: File, codec: str | None, read_as: str | None, spool: Spool) -> File | None:
    """Undoes a wrong conversion and makes the right one. None if the text shows no sign of one."""
    if codec in UNICODE and not read_as:
        return None
    sign = _NOT_ASCII if read_as else _CHINESE if codec else _OTHER_THAN_IN_GBK
    if not any(map(sign.search, _pieces(text))):
        return None
    try:
        sent = spool.add(piece.encode(read_as or FIRST_RELEASE_CODEC) for piece in _pieces(text))
    except UnicodeError:
        return None
    converted, changes = tidy(sent, codec or "gb18030", spool)
    return None if KEPT in changes else converted


def _pieces(text: File) -> Iterator[str]:
    with text.locate().open(encoding="utf-8", newline="") as stream:
        yield from iter(partial(stream.read, MIB), "")


def _first_difference(before: File, after: File) -> dict[str, str]:
    def lines(file: File) -> Iterator[str]:
        with file.locate().open(encoding="utf-8", errors="replace") as stream:
            yield from (line.rstrip("\n") for line in iter(partial(stream.readline, 4 * KIB), ""))

    pairs = zip_longest(lines(before), lines(after), fillvalue="")
    old, new = next((pair for pair in pairs if pair[0] != pair[1]), ("", ""))
    at = next((at for at, (a, b) in enumerate(zip_longest(old, new)) if a != b), 0)
    start = max(0, at - SHOWN_CHARACTERS // 2)
    around = slice(start, start + SHOWN_CHARACTERS)
    return {"before": printable(old[around]), "after": printable(new[around])}
