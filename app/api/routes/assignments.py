"""Assignments and extensions."""

from fastapi import APIRouter

router = APIRouter()
