"""Recognises an export of Canvas or Moodle by its header, and finds the LMS's ids in it."""

import re
from collections.abc import Sequence

from app.domain.lms_ids import CANVAS_IDS, MOODLE_IDS, LmsIds
from app.sheets.headings import Columns


def lms_columns(header: Sequence[str]) -> Columns:
    """Each id's column. Empty for any other list, whose "ID" may be anything."""
    cells = list(map(_key, header))
    canvas, moodle = _find(CANVAS_IDS, cells), _find(MOODLE_IDS, cells)
    if "sis_user_id" in canvas or "sis_login_id" in canvas:
        # Beside only one of them, an "ID" may be a registrar's own.
        names = {"student", "firstname"}
        is_canvas_id = "sis_login_id" in canvas and names.intersection(cells)
        return {key: column for key, column in canvas.items() if key != "canvas_id" or is_canvas_id}
    # Spelled just so, as many other lists have "First Name" and "Email Address".
    is_moodle = "First name" in header and ("ID number" in header or "Email address" in header)
    return moodle if is_moodle else {}


def _find(names: LmsIds, cells: list[str]) -> Columns:
    return {key: cells.index(_key(name)) for key, name in names.items() if _key(name) in cells}


def _key(heading: str) -> str:
    return re.sub(r"[\s_]", "", heading).casefold()
