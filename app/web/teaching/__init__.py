"""The instructors' pages. site.py lets nobody else reach them."""

from fastapi import APIRouter

from app.web.teaching import course, problems

router = APIRouter()
router.include_router(course.router)
router.include_router(problems.router, prefix="/teach")
