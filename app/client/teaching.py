"""An instructor's commands: maps, the roster and grades."""

from collections.abc import Sequence
from pathlib import Path
from urllib.parse import quote

from app.client.connection import Connection, Json, course_path
from app.client.files import as_upload, create_private, sheet_format
from app.client.terminal import Terminal
from app.domain.errors import GridjudgeError, InvalidInputError
from app.domain.lms_ids import Lms, LmsMatch
from app.domain.wording import plural, say

MOST_ANSWERS_SHOWN = 8
FLAGS = {
    "moved": "changed section",
    "excused": "excused",
    "overridden": "overridden",
    "dropped": "lowest dropped",
    "older_revision": "judged on an older revision",
    "pending": "not judged yet",
    "judge_errors": "JE, needs a rejudge",
}


def upload_maps(
    judge: Connection, terminal: Terminal, slug: str, paths: Sequence[Path], options: Json
) -> None:
    route = f"/problems/{quote(slug, safe='')}/cases"
    # All are read first, so that a mistyped name stops the command before anything is stored.
    for upload in [as_upload(path) for path in paths]:
        added = judge.json("POST", route, params=_given(options), files=[upload])
        for case in added["items"]:
            answers = (case["expected_output"] or "").split()
            shown = answers[:MOST_ANSWERS_SHOWN] + ["..."] * (len(answers) > MOST_ANSWERS_SHOWN)
            maps = case["maps"] and plural("{count:,} map", "{count:,} maps", case["maps"])
            about = ", ".join(map(str, filter(None, (case["visibility"], maps))))
            terminal.write(f"Case {case['id']}, {case['name']} ({about}): {' '.join(shown)}")
        # The name of a lone file is that of its case.
        if len(roles := added.get("file_roles", [])) > 1:
            columns = ["file", "role", "case"]
            terminal.table(columns, ([each[column] for column in columns] for each in roles))
        for note in (*added["notes"], *added["warnings"]):
            terminal.note(note)


def import_roster(
    judge: Connection,
    terminal: Terminal,
    path: Path,
    options: Json,
    passwords: Path | None,
    course: str | None,
) -> None:
    route = f"{course_path(course)}/users/import"
    request = {"params": _given(options), "files": [as_upload(path)]}
    if passwords is None or options["dry_run"]:
        _show_roster(terminal, judge.json("POST", route, **request))
        return
    kind = sheet_format(passwords)
    # Made first, and never over an earlier one: first passwords are told only once.
    with create_private(passwords, replace=False) as file:
        try:
            result = judge.json("POST", route, **request)
        except GridjudgeError:
            file.close()
            passwords.unlink()
            raise
        try:
            file.write(_password_sheet(result, kind))
            file.flush()
        except OSError:
            _show_roster(terminal, result)
            raise
    _show_roster(terminal, result, with_passwords=False)
    terminal.note(f"The first passwords are in {passwords}.")


def _given(options: Json) -> Json:
    return {name: value for name, value in options.items() if value is not None}


def _password_sheet(result: Json, kind: str) -> bytes:
    from app.sheets.writing import write_csv, write_xlsx

    columns = ("username", "name", "section", "email", "password")
    new = [[each[column] for column in columns] for each in result["items"] if each["password"]]
    return write_csv([columns, *new]) if kind == "csv" else write_xlsx([columns, *new], "Passwords")


def _show_roster(terminal: Terminal, result: Json, *, with_passwords: bool = True) -> None:
    columns = ["username", "name", "section", "action"]
    if with_passwords and any(each["password"] for each in result["items"]):
        columns.append("password")
    affected = [
        each for each in result["items"] if each["action"] != "unchanged" or each["password"]
    ]
    if affected:
        terminal.table(columns, ([each[column] for column in columns] for each in affected))
    for note in result["notes"]:
        terminal.note(note)
    counts = "{created} created, {updated} updated, {unchanged} unchanged.".format(**result)
    terminal.note(f"Dry run, so nothing was stored: {counts}" if result["dry_run"] else counts)


def grades(
    judge: Connection, terminal: Terminal, slug: str | None, output: Path | None, course: str | None
) -> None:
    route = _gradebook_route(course, slug)
    if output:
        _download(judge, terminal, route, {"format": sheet_format(output)}, output)
        return
    parts, name, points = (
        ("scores", "problem", "score") if slug else ("assignments", "assignment", "weighted")
    )
    rows = judge.items(route)
    columns = list(dict.fromkeys(part[name] for row in rows for part in row[parts]))

    def cells(row: Json) -> list[object]:
        earned = {
            part[name]: f"{part.get(points, part.get('total')):g}"
            for part in row[parts]
            if not (part.get("excused") or part.get("counts_in"))
        }
        flagged = [row, *row[parts]]
        notes = [] if row["active"] else ["deactivated"]
        notes += [text for flag, text in FLAGS.items() if any(each.get(flag) for each in flagged)]
        student = [row["user"], row["name"], row["section"]]
        return [*student, *map(earned.get, columns), f"{row['total']:g}", "; ".join(notes)]

    terminal.table(["user", "name", "section", *columns, "total", "notes"], map(cells, rows))


def lms_grades(
    judge: Connection,
    terminal: Terminal,
    slug: str | None,
    output: Path | None,
    course: str | None,
    lms: Lms | None,
    match: LmsMatch | None,
) -> None:
    if not (lms and output and output.suffix.lower() == ".csv"):
        cause = say("A file for an LMS needs both --format and --output NAME.csv.")
        raise InvalidInputError("bad-option", cause)
    options = _given({"format": lms, "match": match})
    _download(judge, terminal, _gradebook_route(course, slug), options, output)
    asked = _given(options | {"assignment": slug})
    preview = judge.json("GET", f"{course_path(course)}/gradebook/lms", params=asked)
    for column in preview["columns"]:
        about = [f"Out of {column['maximum']:g}.", *column["notes"]]
        terminal.note(f"{column['heading']}: {' '.join(about)}")
    if lms is Lms.MOODLE:
        field = {"id_number": "useridnumber", "email": "useremail"}.get(
            preview["match"], "username"
        )
        terminal.note(f"In Moodle, map the first column to {field}.")
    if users := ", ".join(preview["assumed"]):
        terminal.note(f"Found only if the LMS knows their user name or email: {users}.")
    if users := ", ".join(preview["left_out"]):
        terminal.note(f"Left out, as their id is missing or is also another student's: {users}.")


def _gradebook_route(course: str | None, slug: str | None) -> str:
    assignment = f"/assignments/{quote(slug, safe='')}" if slug else ""
    return f"{course_path(course)}{assignment}/gradebook"


def _download(
    judge: Connection, terminal: Terminal, route: str, options: Json, output: Path
) -> None:
    content = judge.send("GET", route, params=options).content
    with create_private(output, replace=True) as file:
        file.write(content)
    terminal.note(f"Wrote {output}.")
