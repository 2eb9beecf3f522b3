"""Reads maps from files as people save and type them, and refuses what is wrong or ambiguous."""

from app.problems.reading.upload import MapFile, Upload, read_upload

__all__ = ["MapFile", "Upload", "read_upload"]
