"""A course's settings and sections, its frozen grades, and the end of its term."""

from collections.abc import Callable
from functools import partial

from fastapi import APIRouter, Response

from app.domain.errors import GridjudgeError, NotFoundError
from app.domain.lms_ids import Lms, LmsMatch
from app.domain.permissions import Permission
from app.http.bodies import attachment
from app.http.errors import validated
from app.http.parameters import Id
from app.services.core.paging import every
from app.services.courses import courses, sections
from app.services.courses.courses import CourseChange
from app.services.courses.sections import SectionRename
from app.services.grading import anonymising, course_copy, lms_files, snapshots
from app.services.grading.course_copy import CourseCopy
from app.services.grading.gradebook_files import FileFormat
from app.services.grading.lms_files import Export
from app.services.grading.snapshots import NewSnapshot
from app.services.lms import course_links
from app.web import times
from app.web.addresses import course_base
from app.web.dependencies import CurrentVisit
from app.web.teaching.course import choices
from app.web.teaching.course.grades import lms_page
from app.web.teaching.short_names import in_the_form_s_words
from app.web.visit import MENDABLE, Visit

router = APIRouter(prefix="/teach/course")


@router.get("")
def course_page(visit: CurrentVisit) -> Response:
    return _page(visit)


@router.post("")
def change_course(visit: CurrentVisit) -> Response:
    form = visit.form

    def save() -> None:
        dropped = {
            name: form.integer(f"drop:{number}") or 0
            for number, name in enumerate(form.texts("categories"))
        }
        texts = {name: form.text(name) for name in ("title", "time_zone", "version")}
        change = validated(
            CourseChange, **texts, late_days=form.integer("late_days") or 0, drop_lowest=dropped
        )
        courses.change_course(visit.context, visit.actor, change)

    return _saving(visit, save)


@router.post("/rename")
def rename_section(visit: CurrentVisit) -> Response:
    def save() -> None:
        change = validated(
            SectionRename, name=visit.form.text("name"), new_name=visit.form.text("new_name")
        )
        sections.rename_section(visit.context.database, visit.actor, change)

    return _saving(visit, save)


@router.post("/archive")
def archive(visit: CurrentVisit) -> Response:
    change = CourseChange(archived="archived" in visit.form)
    return _saving(visit, lambda: courses.change_course(visit.context, visit.actor, change))


@router.post("/approve")
def approve(visit: CurrentVisit) -> Response:
    visit.actor.require(Permission.ADD_COURSES)
    change = CourseChange(approved=True)
    return _saving(visit, lambda: courses.change_course(visit.context, visit.actor, change))


@router.post("/anonymise")
def anonymise(visit: CurrentVisit) -> Response:
    try:
        done = anonymising.anonymise(visit.context, visit.actor)
    except MENDABLE as error:
        return _page(visit, error)
    kept = visit.say(
        "These keep their names, since another course counts the same submissions: {names}.",
        names=", ".join(done.kept),
    )
    flash = visit.say("Students anonymised: {count}.", count=done.anonymised)
    return visit.redirect(f"{visit.base}/teach/course", flash, warning=kept if done.kept else "")


@router.post("/copy")
def copy_course(visit: CurrentVisit) -> Response:
    form = visit.form
    try:
        wanted = validated(
            CourseCopy,
            slug=form.text("slug").strip(),
            title=form.text("new_title"),
            shift_days=form.integer("shift_days") or 0,
        )
        made = course_copy.copy_course(visit.context, visit.actor, wanted)
    except MENDABLE as error:
        return _page(visit, in_the_form_s_words(error))
    return visit.redirect(f"{course_base(made.slug)}/teach", visit.say("The course is made."))


@router.post("/snapshots")
def freeze(visit: CurrentVisit) -> Response:
    def save() -> None:
        snapshots.freeze(
            visit.context, visit.actor, validated(NewSnapshot, label=visit.form.text("label"))
        )

    return _saving(visit, save)


@router.get("/snapshots/{snapshot_id}")
def snapshot_page(visit: CurrentVisit, snapshot_id: Id) -> Response:
    snapshot, slugs, rows = snapshots.read_snapshot(visit.context, visit.actor, snapshot_id)
    return visit.page("teaching/course/snapshot.html", snapshot=snapshot, slugs=slugs, rows=rows)


@router.get("/snapshots/{snapshot_id}/download")
def download_snapshot(
    visit: CurrentVisit,
    snapshot_id: Id,
    format: FileFormat | Lms = FileFormat.XLSX,
    match: LmsMatch | None = None,
) -> Response:
    if isinstance(format, Lms):
        export = Export(format, match, snapshot=snapshot_id)
        return attachment(*lms_files.file(visit.context, visit.actor, export))
    return attachment(*snapshots.snapshot_file(visit.context, visit.actor, snapshot_id, format))


@router.get("/snapshots/{snapshot_id}/lms")
def snapshot_lms_page(
    visit: CurrentVisit, snapshot_id: Id, format: Lms = Lms.CANVAS, match: LmsMatch | None = None
) -> Response:
    return lms_page(visit, Export(format, match, snapshot=snapshot_id))


def _saving(visit: Visit, save: Callable[[], object]) -> Response:
    try:
        save()
    except (*MENDABLE, NotFoundError) as error:  # a section may have been renamed in another tab
        return _page(visit, error)
    return visit.redirect(f"{visit.base}/teach/course", visit.say("It is saved."))


def _page(visit: Visit, error: GridjudgeError | None = None) -> Response:
    visit.actor.require(Permission.MANAGE_COURSE)
    used = {each.category for each in choices.all_assignments(visit)}
    return visit.form_page(
        "teaching/course/settings.html",
        error,
        zones=[(name, name) for name in times.zone_names()],
        categories=sorted(used | visit.course.drop_lowest.keys()),
        sections=[(each.name, each.name) for each in choices.all_sections(visit)],
        lms_links=every(
            partial(course_links.list_links, course=visit.actor.course),
            visit.context.database,
            visit.actor,
        ),
        snapshots=every(snapshots.list_snapshots, visit.context, visit.actor),
    )
