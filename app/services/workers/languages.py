"""The languages that this judge offers."""

from pydantic import BaseModel, Field

from app.domain.errors import InvalidInputError
from app.domain.text import quoted
from app.languages.catalog import Allowance, all_languages, language_named, language_of_file
from app.services.core.context import Context
from app.services.core.paging import Page, PageRequest, page_of_list
from app.services.workers import requirements


class LanguageView(BaseModel):
    id: str = Field(examples=["cpp"])
    name: str = Field(examples=["C++ (GNU C++17)"])
    version: str = Field(examples=["12.2.0"])
    extensions: list[str] = Field(examples=[[".cpp", ".cc"]])
    allowance: Allowance


def offered(context: Context) -> dict[str, str]:
    """Each language's version by its id. The workers have them; this machine need not."""
    with context.database.read() as session:
        return requirements.read(session).languages


def list_languages(context: Context, page: PageRequest) -> Page[LanguageView]:
    versions = offered(context)
    views = [
        LanguageView(
            id=language.id,
            name=language.name,
            version=versions[language.id],
            extensions=list(language.extensions),
            allowance=language.allowance,
        )
        for language in all_languages().values()
        if language.id in versions
    ]
    return page_of_list(views, page)


def choose_language(context: Context, name: str | None, file_name: str) -> str:
    """The id of the offered language with this name or, without one, this file name's ending."""
    on_offer = offered(context)
    if not on_offer:
        why = context.machine.why_no_sandbox or "No worker has brought a language yet."
        raise InvalidInputError(f"This judge takes only answers. {why}")
    listed = ", ".join(on_offer)
    language = language_named(name) if name else language_of_file(file_name)
    if language is None and name:
        raise InvalidInputError(f"There is no language {quoted(name)}. On offer: {listed}.")
    if language is None:
        clue = f"The name {quoted(file_name)} does not tell" if file_name else "Nothing says"
        raise InvalidInputError(f"{clue} the language. Give `language`, one of: {listed}.")
    if language.id not in on_offer:
        raise InvalidInputError(f"This judge does not offer {language.id}. On offer: {listed}.")
    return language.id
