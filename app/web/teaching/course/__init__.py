"""Pages for running the course: people, assignments, grades and the judge itself."""

from fastapi import APIRouter

router = APIRouter()
