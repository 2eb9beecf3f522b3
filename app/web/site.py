"""Adds the pages to the application."""

from fastapi import FastAPI


def add_pages(application: FastAPI) -> None:
    pass
