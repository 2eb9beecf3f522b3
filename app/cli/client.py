"""A student's commands. They talk to a judge over HTTP, and work on any system."""

from pathlib import Path
from typing import Annotated
from urllib.parse import quote

import typer

from app.cli.options import Course, Encoding
from app.domain.verdicts import Verdict
from app.domain.wording import say

client_commands = typer.Typer()
PANEL = "Using a judge"

Lang = Annotated[
    str | None, typer.Option("--lang", help="Messages in en or zh.", show_default="your system's")
]


@client_commands.command(rich_help_panel=PANEL)
def login(
    url: Annotated[str | None, typer.Argument(help="The judge's address.")] = None,
    user: Annotated[str | None, typer.Option("--user", "-u", help="Your user name.")] = None,
    with_token: Annotated[
        bool, typer.Option("--with-token", help="Ask for an API token, not a password.")
    ] = False,
    lang: Lang = None,
) -> None:
    """Log in to a judge, and remember it for the other commands."""
    from app.client.logging_in import log_in
    from app.client.terminal import Terminal

    log_in(Terminal(lang), url, user, with_token=with_token)


@client_commands.command(rich_help_panel=PANEL)
def logout(lang: Lang = None) -> None:
    """Forget the login, and revoke the token that it made."""
    from app.client.logging_in import log_out
    from app.client.terminal import Terminal

    log_out(Terminal(lang))


@client_commands.command(rich_help_panel=PANEL)
def problems(
    words: Annotated[list[str] | None, typer.Argument(help="In the slug, title or tags.")] = None,
    tag: Annotated[list[str] | None, typer.Option("--tag", "-t")] = None,
    limit: Annotated[int, typer.Option(min=1)] = 50,
    lang: Lang = None,
) -> None:
    """List or search the problems."""
    from app.client.connection import logged_in
    from app.client.problems import show_problems

    with logged_in(lang) as (judge, terminal):
        show_problems(judge, terminal, words or [], tag or [], limit)


@client_commands.command(rich_help_panel=PANEL)
def starter(
    problem: Annotated[str, typer.Argument(metavar="SLUG")],
    language: Annotated[str | None, typer.Option("--language", "-l")] = None,
    lang: Lang = None,
) -> None:
    """Print a problem's starter code."""
    from app.client.connection import logged_in
    from app.client.problems import show_starter

    with logged_in(lang) as (judge, _):
        show_starter(judge, problem, language)


@client_commands.command(rich_help_panel=PANEL)
def submit(
    files: Annotated[list[Path], typer.Argument(help="The source file, or several.")],
    problem: Annotated[
        str | None,
        typer.Option("--problem", "-p", show_default="the file's or its folder's name"),
    ] = None,
    language: Annotated[
        str | None, typer.Option("--language", "-l", show_default="by the file's ending")
    ] = None,
    encoding: Encoding = None,
    wait: Annotated[bool, typer.Option(help="Without it, print the submission's id.")] = True,
    lang: Lang = None,
) -> None:
    """Submit a program, and show its verdict, hints and counterexample."""
    from app.client import results, submitting
    from app.client.connection import logged_in

    with logged_in(lang) as (judge, terminal):
        submission_id = submitting.send(judge, terminal, files, problem, language, encoding)
        if not wait:
            terminal.write(submission_id)
            return
        submission = submitting.follow(judge, terminal, submission_id)
        raise typer.Exit(results.show_result(judge, terminal, submission))


@client_commands.command(rich_help_panel=PANEL)
def show(submission_id: Annotated[int, typer.Argument(metavar="ID")], lang: Lang = None) -> None:
    """Show a submission's result, once it has one."""
    from app.client import results, submitting
    from app.client.connection import logged_in

    with logged_in(lang) as (judge, terminal):
        submission = submitting.follow(judge, terminal, submission_id)
        raise typer.Exit(results.show_result(judge, terminal, submission))


@client_commands.command(rich_help_panel=PANEL)
def history(
    problem: Annotated[str | None, typer.Option("--problem", "-p")] = None,
    verdict: Annotated[Verdict | None, typer.Option(case_sensitive=False)] = None,
    user: Annotated[str | None, typer.Option("--user", "-u", help="For instructors.")] = None,
    limit: Annotated[int, typer.Option(min=1)] = 20,
    lang: Lang = None,
) -> None:
    """List submissions, newest first."""
    from app.client.connection import logged_in
    from app.client.results import show_history

    with logged_in(lang) as (judge, terminal):
        wanted = {"problem": problem, "verdict": verdict, "user": user, "cases": False}
        show_history(terminal, judge.items("/submissions", most=limit, **wanted))


@client_commands.command(rich_help_panel=PANEL)
def worth(problem: Annotated[str, typer.Argument(metavar="SLUG")], lang: Lang = None) -> None:
    """Say what a right program would earn you now."""
    from app.client.connection import logged_in

    with logged_in(lang) as (judge, terminal):
        found = judge.json("GET", f"/problems/{quote(problem, safe='')}/worth")
        terminal.write(found["message"] or say("Practice: it counts for no assignment."))


@client_commands.command(rich_help_panel=PANEL)
def total(course: Course = None, lang: Lang = None) -> None:
    """Show your total in a course, and how it is made up."""
    from app.client.connection import course_path, logged_in
    from app.client.results import show_total

    with logged_in(lang) as (judge, terminal):
        show_total(terminal, judge.json("GET", f"{course_path(course)}/grades"))
