"""Running a program on its author's own input."""

from fastapi import APIRouter

router = APIRouter()
