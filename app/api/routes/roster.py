"""Importing a class."""

from fastapi import APIRouter

router = APIRouter()
