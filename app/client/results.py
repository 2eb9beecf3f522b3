"""Shows verdicts, hints, counterexamples and the history."""

import time
from collections import Counter
from datetime import datetime

from rich.text import Text

from app.client.connection import Connection, Json
from app.client.marked_blocks import marked_block
from app.client.terminal import Terminal, plain, verdict_label
from app.domain.verdicts import Verdict
from app.domain.wording import Wording, say

# 1 is any error, and 2 is wrong usage.
EXIT_STATUS = {
    Verdict.AC: 0,
    Verdict.WA: 10,
    Verdict.TLE: 11,
    Verdict.MLE: 12,
    Verdict.OLE: 13,
    Verdict.RE: 14,
    Verdict.CE: 15,
    Verdict.JE: 16,
}
# An exam shows only the samples' results.
WITHHELD_STATUS = 17
EXPLANATION_PATIENCE_SECONDS = 60

SAMPLE = say("On the sample {name}: {message}")
INPUT = say("Input")
EXPECTED = Wording("Expected", "正确输出")
ONE_RIGHT_ANSWER = say("One right answer")
OUTPUT = say("Your output")
REMARKS = {
    "late_days": say("late"),
    "overridden": say("overridden"),
    "excused": say("excused"),
    "dropped": say("dropped"),
}
HINT = say("Hint: {message}")
HINT_AT_LINE = say("Hint, line {line}: {message}")


def show_result(judge: Connection, terminal: Terminal, submission: Json) -> int:
    """Returns the exit status."""
    if submission.get("withheld"):
        terminal.write(submission["message"])
        _show_failed_sample(terminal, submission)
        return WITHHELD_STATUS
    verdict = Verdict(submission["verdict"])
    terminal.out.print(verdict_label(verdict), plain(submission["message"]))
    terminal.write(_summary(terminal, submission))
    if counts := submission.get("counts_message"):
        terminal.write(counts)
    if submission["compile_output"].strip():
        terminal.write()
        terminal.block(say("The compiler said"), submission["compile_output"])
    if verdict is not Verdict.JE and (verdict is not Verdict.AC or submission["score"] < 100):
        explanation = _explanation(judge, submission["id"])
        if not explanation["counterexample"]:
            _show_failed_sample(terminal, submission)
        _show_explanation(judge, terminal, submission, explanation)
    terminal.write(f"\n{judge.url}/submissions/{submission['id']}", "dim")
    return EXIT_STATUS[verdict]


def _summary(terminal: Terminal, submission: Json) -> str:
    parts = [terminal.phrase(say("Score {score:g}", score=round(submission["score"] or 0, 2)))]
    counts = Counter(case["verdict"] for case in submission["cases"] if case["verdict"])
    if counts:
        parts.append(", ".join(f"{count} {verdict}" for verdict, count in counts.most_common()))
    if submission["time_ms"] is not None and submission["memory_kb"] is not None:
        parts.append(f"{submission['time_ms']} ms, {submission['memory_kb'] / 1024:.0f} MiB")
    return " | ".join(parts)


def _explanation(judge: Connection, submission_id: int) -> Json:
    deadline = time.monotonic() + EXPLANATION_PATIENCE_SECONDS
    while True:
        found = judge.json_patiently("GET", f"/submissions/{submission_id}/explanation?wait=true")
        if found["state"] != "searching" or time.monotonic() > deadline:
            return found
        time.sleep(0.2)


def _show_failed_sample(terminal: Terminal, submission: Json) -> None:
    for case in submission["cases"]:
        if case["visibility"] == "sample" and case["verdict"] not in (None, "AC"):
            terminal.write()
            terminal.write(SAMPLE.format(name=case["name"], message=case["message"]))
            _show_run(terminal, case)
            return


def _show_explanation(
    judge: Connection, terminal: Terminal, submission: Json, explanation: Json
) -> None:
    submission_id = submission["id"]
    for hint in explanation["hints"]:
        terminal.write()
        terminal.write((HINT_AT_LINE if hint["line"] else HINT).format(**hint), "yellow")
    is_unbuilt = explanation["state"] == "hints_only" and submission["verdict"] == Verdict.CE
    if explanation["state"] == "not_needed" or is_unbuilt:
        return
    terminal.write(f"\n{explanation['message']}")
    if explanation["state"] == "searching":
        terminal.write(say("Ask again with: gridjudge show {id}", id=submission_id))
    if example := explanation["counterexample"]:
        _show_run(terminal, example)
        if example["picture"]:
            path = f"/submissions/{submission_id}/explanation/picture?format=ansi"
            # Rich keeps the colours where they can be shown, and drops every other code.
            terminal.write()
            terminal.out.print(Text.from_ansi(judge.send("GET", path).text.rstrip("\n")))


def _show_run(terminal: Terminal, run: Json) -> None:
    # A sample's result lacks these fields, and so does all from an older judge.
    expected = ONE_RIGHT_ANSWER if run.get("checked_by_validator") else EXPECTED
    spans = run.get("difference") or {}
    for title, field in ((INPUT, "input"), (expected, "expected"), (OUTPUT, "output")):
        if span := spans.get(field):
            marked_block(terminal, title, run[field], span["start"], span["end"])
        elif run[field] is not None:
            terminal.block(title, run[field])
    if run["stderr"]:
        terminal.block(say("Your program's errors"), run["stderr"])


def show_history(terminal: Terminal, submissions: list[Json]) -> None:
    if not submissions:
        terminal.note(say("There is no such submission yet."))
        return
    rows = (
        (
            each["id"],
            f"{datetime.fromisoformat(each['created_at']).astimezone():%Y-%m-%d %H:%M %z}",
            each["user"],
            each["problem"],
            each["language"] or each["kind"],
            verdict_label(each["verdict"]) if each["verdict"] else each["status"],
            None if each["score"] is None else f"{round(each['score'], 2):g}",
            ", ".join(_credit(terminal, one) for one in each.get("counts_for", ())),
        )
        for each in submissions
    )
    headings = terminal.phrase(say("Id,Received,User,Problem,Language,Verdict,Score,Counts for"))
    terminal.table(headings.split(","), rows)


def _credit(terminal: Terminal, credit: Json) -> str:
    points = "?" if credit["points"] is None else f"{credit['points']:g}"
    remarks = [terminal.phrase(text) for flag, text in REMARKS.items() if credit.get(flag)]
    return " ".join(
        [
            credit["assignment"],
            f"{points}/{credit['max_points']:g}",
            *(f"({each})" for each in remarks),
        ]
    )


def show_total(terminal: Terminal, row: Json) -> None:
    def cells(part: Json) -> list[str]:
        flags = part | {"late_days": part["late_days_spent"]}
        notes = [terminal.phrase(text) for flag, text in REMARKS.items() if flags.get(flag)]
        shares = [
            f"{part[name]:g}/{part['max_' + name]:g}"
            if part["opened"] and not part.get("withheld")
            else "-"
            for name in ("total", "weighted")
        ]
        return [part["title"], *shares, ", ".join(notes)]

    headings = terminal.phrase(say("Assignment,Points,In the total,Notes"))
    terminal.table(headings.split(","), map(cells, row["assignments"]))
    terminal.write(
        say(
            "So far: {total_so_far:g} of {max_so_far:g}. Free late days left: {late_days_left}."
        ).format(**row)
    )
