"""The state of the queue and the workers."""

from fastapi import APIRouter

router = APIRouter()
