"""Sources that resemble each other."""

from fastapi import APIRouter

router = APIRouter()
