"""Draws an input of a package, where its input model knows a graph, a tree or a grid."""

from app.domain.limits import KIB
from app.inputs.model import InputModel
from app.pictures.svg_figure import draw_figure
from app.services.core.context import Context
from app.services.problems import input_models, revisions

# A longer input is too large to draw, so it is not even read.
MOST_CHARACTERS = 4 * KIB


def draw_input(context: Context, slug: str, text: str, language: str) -> str | None:
    """As inline SVG. Checks no permission, since it shows only what `text` holds."""
    if len(text) > MOST_CHARACTERS:
        return None
    with context.database.read() as session:
        model = input_models.ready(session, revisions.find_problem(session, slug).id)
        notation = input_models.setup_of(model).model if model else ""
    figure = InputModel.from_text(notation).figure(text) if notation else None
    return draw_figure(figure, language=language) if figure else None
