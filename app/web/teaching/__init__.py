"""The instructors' pages. site.py lets nobody else reach them."""

from fastapi import APIRouter

router = APIRouter(prefix="/teach")
