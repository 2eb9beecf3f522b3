"""The languages that this judge offers."""

from pydantic import BaseModel, Field

from app.domain.errors import InvalidInputError
from app.domain.text import quoted
from app.languages.catalog import Allowance, language_named, language_of_file
from app.services.context import Context
from app.services.paging import Page, PageRequest, page_of_list


class LanguageView(BaseModel):
    id: str = Field(examples=["cpp"])
    name: str = Field(examples=["C++ (GNU C++17)"])
    version: str = Field(examples=["12.2.0"])
    extensions: list[str] = Field(examples=[[".cpp", ".cc"]])
    allowance: Allowance


def list_languages(context: Context, page: PageRequest) -> Page[LanguageView]:
    views = [
        LanguageView(
            id=language_id,
            name=toolchain.language.name,
            version=toolchain.version,
            extensions=list(toolchain.language.extensions),
            allowance=toolchain.language.allowance,
        )
        for language_id, toolchain in context.machine.toolchains.items()
    ]
    return page_of_list(views, page)


def choose_language(context: Context, name: str | None, file_name: str) -> str:
    """The id of the offered language with this name or, without one, this file name's ending."""
    machine = context.machine
    if machine.host is None:
        raise InvalidInputError(f"This judge takes only answers. {machine.why_no_sandbox}")
    offered = ", ".join(machine.toolchains) or "none"
    language = language_named(name) if name else language_of_file(file_name)
    if language is None and name:
        raise InvalidInputError(f"There is no language {quoted(name)}. On offer: {offered}.")
    if language is None:
        clue = f"The name {quoted(file_name)} does not tell" if file_name else "Nothing says"
        raise InvalidInputError(f"{clue} the language. Give `language`, one of: {offered}.")
    if language.id not in machine.toolchains:
        raise InvalidInputError(f"This judge does not offer {language.id}. On offer: {offered}.")
    return language.id
