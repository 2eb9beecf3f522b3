"""Each module beside this one has a table, ACCESS. Together they name every page route."""

from importlib import import_module
from pathlib import Path

from fastapi import FastAPI
from fastapi.routing import iter_route_contexts

from app.web.site import add_pages


def test_every_page_route_has_a_row():
    names = {path.stem for path in Path(__file__).parent.glob("test_*.py")} - {Path(__file__).stem}
    rows = {row for name in names for row in import_module(f"tests.web.access.{name}").ACCESS}
    application = FastAPI(openapi_url=None)
    add_pages(application)

    routes = iter_route_contexts(application.routes)

    assert {f"{method} {route.path_format}" for route in routes for method in route.methods} == rows
    assert application.openapi()["paths"] == {}
