"""An assignment's scores."""

from fastapi import APIRouter

router = APIRouter()
