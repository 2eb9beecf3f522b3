"""Importing and exporting problems."""

from fastapi import APIRouter

router = APIRouter()
