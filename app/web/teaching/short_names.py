"""The forms of courses and assignments call the API's `slug` a short name."""

from app.domain.errors import GridjudgeError, InvalidInputError


def in_the_form_s_words(error: GridjudgeError) -> GridjudgeError:
    if error.code != "slug-invalid":
        return error
    return InvalidInputError(
        error.code,
        "{slug} cannot be a short name: use 1 to 64 of a-z, A-Z, 0-9 and . _ -, starting with a "
        "letter or digit.",
        **error.values,
    )
