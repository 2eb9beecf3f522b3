"""The staff's pages that belong to no single course. site.py lets nobody else reach them."""

from fastapi import APIRouter

from app.web.teaching import installation, platforms, problems

router = APIRouter()
router.include_router(installation.router)
router.include_router(platforms.router)
router.include_router(problems.router, prefix="/teach")
