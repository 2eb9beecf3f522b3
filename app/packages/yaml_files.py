"""Reads a package's YAML files within bounds, and names what is wrong in them."""

import re
from collections.abc import Collection, Mapping
from typing import Any, TypeVar

import yaml
from pydantic import BaseModel, ConfigDict, ValidationError

from app.domain.errors import SizeLimitError, TooLargeError
from app.domain.text import quoted
from app.domain.validation import finding
from app.domain.wording import say
from app.files.encoding import DEFAULT
from app.files.names import shown_name
from app.packages import bounds
from app.packages.files import Files, PackageFileError, read_small

# With every alias written out.
MAX_VALUES = 20_000
MAX_DIGITS = 100
MAX_CHARACTERS = 4 * bounds.MAX_YAML_BYTES

# They only describe, in some version of the format or for some tool. So do keys that start with x-.
DESCRIPTIVE_KEYS = re.compile(
    r"authors?|credits|contributors|testers|translators|packagers|acknowledge?ments|e?mail"
    r"|source([_-](url|name))?|origin|url|contest|year|date|version|embargo[_-]until|copyright"
    r"|title|short[_-]?name|id|label|description|comments?|notes?|hint|full_feedback"
    r"|tags|categor(y|ies)|topics|difficulty|rating|verified|oj-lab-metadata"
    r"|(input|output|test_case)_visualizer_(args|flags)|show_test_data_groups"
    r"|time_safety_margin|validation_passes|x[_-].*"
)


class Keys(BaseModel):
    """An unknown key is an error: it may ask for something that would be judged wrongly."""

    model_config = ConfigDict(
        extra="forbid", frozen=True, allow_inf_nan=False, coerce_numbers_to_str=True
    )


Model = TypeVar("Model", bound=Keys)


class _Loader(yaml.SafeLoader):
    def scan_to_next_token(self) -> None:
        """Also skips tabs that do not indent. YAML allows those, and PyYAML does not."""
        super().scan_to_next_token()
        while self.peek() == "\t" and (self.flow_level or not self.allow_simple_key):
            self.forward()
            super().scan_to_next_token()


def check_total_size(files: Files) -> None:
    total = sum(file.size for path, file in files.items() if path.endswith(".yaml"))
    if total > bounds.MAX_YAML_BYTES_IN_ALL:
        cause = say("The package's YAML files together are past the limit of {limit}.")
        raise SizeLimitError("yaml-size", cause, bounds.MAX_YAML_BYTES_IN_ALL)


def text_of(files: Files, path: str) -> str:
    return (
        DEFAULT.decode(read_small(files, path, bounds.MAX_YAML_BYTES)).text if path in files else ""
    )


def load(text: str, path: str) -> dict[str, Any]:
    """A key without a value counts as absent."""
    label = shown_name(path)
    try:
        if node := yaml.compose(text, _Loader):
            _check_nodes(node, label)
        values = yaml.SafeLoader("").construct_document(node) if node else None
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else None
        cause = say("this is not valid YAML: {why}.", why=(error.problem or "")[:200])
        raise PackageFileError("yaml-invalid", cause, path, line) from error
    except RecursionError as error:
        cause = say("{name}: the YAML is nested too deeply.", name=label)
        raise TooLargeError("yaml-depth", cause) from error
    # Dates, numbers and tagged values that cannot be built fail in all of these ways.
    except (yaml.YAMLError, ValueError, LookupError, AttributeError, ArithmeticError) as error:
        raise PackageFileError("yaml-invalid", "this is not valid YAML.", path) from error
    if not isinstance(values, dict | None):
        cause = say("it must hold keys with values, such as `name: Sum`.")
        raise PackageFileError("yaml-shape", cause, path)
    return _without_empty_keys(values or {})


def _without_empty_keys(values: dict[Any, Any]) -> dict[str, Any]:
    return {
        # YAML reads Norwegian's code, `no`, as false.
        "no" if key is False else str(key): (
            _without_empty_keys(value) if isinstance(value, dict) else value
        )
        for key, value in values.items()
        if value is not None
    }


def descriptive_keys(values: Mapping[str, Any], known: Collection[str]) -> list[str]:
    """Those that are not `known` here, but cannot affect judging either."""
    return [key for key in values if key not in known and DESCRIPTIVE_KEYS.fullmatch(key)]


def without(values: Mapping[str, Any], keys: Collection[str]) -> dict[str, Any]:
    return {key: value for key, value in values.items() if key not in keys}


def parse(model: type[Model], values: Mapping[str, Any], path: str) -> Model:
    try:
        return model.model_validate(values)
    except ValidationError as error:
        raise first_fault(error, path) from error


def first_fault(error: ValidationError, path: str) -> PackageFileError:
    fault = error.errors()[0]
    # The names of a union's members are not keys.
    keys = [
        str(key) for key in fault["loc"] if not re.search(r"\[|^(str|int|float|bool)$", str(key))
    ]
    key = quoted(".".join(keys), 80)
    if fault["type"] == "extra_forbidden":
        cause = say("the key {key} is not known in this version of the format.")
        return PackageFileError("key-unknown", cause, path, key=key)
    cause = say("{key} is wrong: {why}.") if keys else say("{why}.")
    return PackageFileError("value-invalid", cause, path, key=key, why=finding(fault))


def dump(values: Mapping[str, Any]) -> str:
    return yaml.safe_dump(dict(values), allow_unicode=True, sort_keys=False)


def _check_nodes(root: yaml.Node, label: str) -> None:
    waiting, values, characters = [root], 1, 0
    while waiting:
        node = waiting.pop()
        if isinstance(node, yaml.ScalarNode):
            characters += len(node.value)
            if node.tag.endswith(":int") and len(node.value) > MAX_DIGITS:
                cause = say("{name}: a number has more than {most} digits.")
                raise TooLargeError("yaml-digits", cause, name=label, most=MAX_DIGITS)
            if "\0" in node.value or any("\ud800" <= each <= "\udfff" for each in node.value):
                line = node.start_mark.line + 1
                raise PackageFileError("yaml-escape", "an escape names no character.", label, line)
        else:
            is_map = isinstance(node, yaml.MappingNode)
            children = [each for pair in node.value for each in pair] if is_map else node.value
            if is_map:
                _check_keys_differ(children[::2], label)
            values += len(children)
            waiting += children
        if values > MAX_VALUES or characters > MAX_CHARACTERS:
            cause = say("{name}: with its aliases written out, the YAML is too large.")
            raise TooLargeError("yaml-size", cause, name=label)


def _check_keys_differ(keys: list[yaml.Node], label: str) -> None:
    seen = set()
    for key in keys:
        if isinstance(key, yaml.ScalarNode):
            if key.value in seen:
                cause = say("the key {key} is given twice.", key=quoted(key.value))
                raise PackageFileError("key-repeated", cause, label, key.start_mark.line + 1)
            seen.add(key.value)
