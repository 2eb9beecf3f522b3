"""Finds a roster's columns by their headings."""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise

# Where a file has several columns for a field, the one named earlier here wins.
_HEADINGS = {
    "id": """
        学号 學號 学生学号 學生學號 学生编号 學生編號 学员编号 学员号 学生证号 學生證號 学工号
        学号工号 工号学号 学籍号 學籍號 学籍番号 学生id 學生id studentid studentnumber studentno
        studentnum studentnr studentidnumber studentidno studentcode stuid stuno sid matricno
        matricnumber matriculationnumber matriculationno registrationnumber registrationno regno
        rollnumber rollno enrollmentnumber enrolmentnumber universityid campusid emplid
        matrikelnummer matrikelnr mtknr matricule matrícula matricola studentnummer
        numéroétudiant 학번 学生番号 orgdefinedid sisuserid idnumber idno username 用户名 用戶名
        netid loginid sisloginid login benutzername anmeldename userid 账号 帐号 帳號 uid id
    """,
    "name": """
        姓名 学生姓名 學生姓名 中文姓名 中文名 真实姓名 学员姓名 氏名 fullname studentname
        studentsname studentfullname nameofstudent name legalname displayname 名字 student 学生
        學生 英文姓名 英文名 englishname
    """,
    "first": "firstname givenname givennames forename forenames namefirst first fname 名 vorname",
    "last": "lastname familyname surname namelast last lname 姓 姓氏 nachname familienname",
    "section": """
        班级 班級 班级名称 班級名稱 教学班 教學班 教学班名称 行政班 行政班级 所在班级 专业班级
        班别 班別 班号 班號 系级 系級 班 section sectionname sectionnumber sectionno sectionid
        sectioncode classsection coursesection sections sec sect class classname classno
        labsection tutorialgroup group groups 分组 组别 組別
    """,
    "email": """
        邮箱 郵箱 电子邮箱 電子郵箱 电子邮件 電子郵件 电子邮件地址 邮箱地址 学生邮箱 电邮 電郵
        電子信箱 信箱 邮件 email emailaddress studentemail studentemailaddress universityemail
        schoolemail campusemail emailid emailadresse mail
    """,
    "role": "role roles courserole userrole enrollmenttype enrolmenttype 角色 身份 rolle rollen",
}
_MEANINGS = {
    heading: (field, rank)
    for field, headings in _HEADINGS.items()
    for rank, heading in enumerate(headings.split())
}
_MAX_HEADING_LENGTH = 80
_MAX_BLOCKS = 10

# Each field's column.
Columns = dict[str, int]

FIELDS = tuple(_HEADINGS)


def field_of(cell: str) -> str | None:
    meaning = _meaning(cell)
    return meaning[0] if meaning else None


def lists_in(cells: Sequence[str]) -> list[Columns]:
    """Nothing unless this is a header. A printed list may stand in several blocks side by side.

    Without a column of ids, the email addresses are the ids.
    """
    found = {column: meaning for column, cell in enumerate(cells) if (meaning := _meaning(cell))}
    for field in ("id", "email"):
        if best_id := min((each for each in found.values() if each[0] == field), default=None):
            break
    if best_id is None:
        return []
    ids = [column for column, meaning in found.items() if meaning == best_id]
    if len(ids) > _MAX_BLOCKS:
        return []
    before_id = ids[0] - min(found)
    starts = [column - before_id for column in ids]
    lists = []
    for start, end in pairwise([*starts, len(cells)]):
        columns: Columns = {}
        for column in sorted(found, key=found.__getitem__):
            if start <= column < end:
                columns.setdefault(found[column][0], column)
        if "last" in columns and "first" not in columns and "name" in columns:
            columns["first"] = columns.pop("name")
        if "name" in columns and "last" not in columns and "vorname" in map(str.casefold, cells):
            columns["last"] = columns.pop("name")
        if field in columns:
            lists.append(columns | {"id": columns[field]})
    return lists


def known_fields(cells: Sequence[str]) -> int:
    """How much the row looks like a header."""
    return max((len(set(each.values())) for each in lists_in(cells)), default=0)


def _meaning(cell: str) -> tuple[str, int] | None:
    return _look_up(cell) if 0 < len(cell) <= _MAX_HEADING_LENGTH else None


@lru_cache(maxsize=1024)
def _look_up(cell: str) -> tuple[str, int] | None:
    text = unicodedata.normalize("NFKC", cell).casefold().replace("#", "no")
    without_remark = re.sub(r"[(\[【].*", "", text)
    chinese_half = re.sub("[a-z]", "", without_remark)
    for spelling in (text, without_remark, chinese_half):
        if meaning := _MEANINGS.get(re.sub(r"[\W_]", "", spelling)):
            return meaning
    return None
