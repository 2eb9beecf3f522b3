"""The languages that this judge offers."""

from pydantic import BaseModel, Field

from app.domain.errors import InvalidInputError
from app.domain.text import quoted
from app.domain.wording import say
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
        LanguageView(**dict(language) | {"version": versions[language.id]})
        for language in all_languages().values()
        if language.id in versions
    ]
    return page_of_list(views, page)


def choose_language(context: Context, name: str | None, file_name: str) -> str:
    """The id of the offered language with this name or, without one, this file name's ending."""
    on_offer = offered(context)
    if not on_offer:
        why = context.machine.why_no_sandbox or say("No worker has brought a language yet.")
        raise InvalidInputError("no-languages", "This judge takes only answers. {why}", why=why)
    listed = ", ".join(on_offer)
    language = language_named(name) if name else language_of_file(file_name)
    if language is None and name:
        cause = say("There is no language {name}. On offer: {names}.")
        raise InvalidInputError("no-language", cause, name=quoted(name), names=listed)
    if language is None:
        why = say("Nothing says the language. Give `language`, one of: {names}.")
        if file_name:
            why = say(
                "The name {file} does not tell the language. Give `language`, one of: {names}."
            )
        raise InvalidInputError("language-unclear", why, file=quoted(file_name), names=listed)
    if language.id not in on_offer:
        cause = say("This judge does not offer {id}. On offer: {names}.")
        raise InvalidInputError("no-language", cause, id=language.id, names=listed)
    return language.id
