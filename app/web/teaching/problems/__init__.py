"""Pages for making problems and their tests."""

from fastapi import APIRouter

router = APIRouter()
