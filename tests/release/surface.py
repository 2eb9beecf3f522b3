"""Describes an interface as a set of plain statements, so that two versions can be compared."""

import dataclasses
import enum
import inspect
import itertools
import json
from dataclasses import dataclass, field


@dataclass
class Surface:
    """What callers may rely on, and what they must supply."""

    offers: set[str] = field(default_factory=set)
    # Pairs of an offer and something that its callers must supply.
    demands: set[tuple[str, str]] = field(default_factory=set)

    def offer(self, statement):
        self.offers.add(statement)
        return statement


def breaking_changes(released, current):
    """Lists what is gone, and what is newly required by something that was released."""
    gone = [f"gone: {offer}" for offer in released.offers - current.offers]
    required = [
        f"newly required: {name} of {offer}"
        for offer, name in current.demands - released.demands
        if offer in released.offers
    ]
    return sorted(gone + required)


def assert_compatible(released, current):
    """Fails with every breaking change in full, which pytest's own report would cut short."""
    changes = breaking_changes(released, current)
    assert not changes, "\n".join(["These break what was released:", *changes])


def python_surface(objects):
    """Describes classes, enums and type aliases, which are given by name."""
    surface = Surface()
    for name, value in objects.items():
        surface.offer(name)
        if not inspect.isclass(value):
            surface.offer(f"{name} stands for {value}")
            continue
        if issubclass(value, enum.Enum):
            _add_members(surface, name, value)
        elif dataclasses.is_dataclass(value) or issubclass(value, Exception):
            _add_parameters(surface, name, value)
        if dataclasses.is_dataclass(value) and value.__hash__:
            surface.offer(f"{name} is hashable")
        for base in value.__mro__:
            if base.__module__ == "builtins":
                surface.offer(f"{name} is a {base.__name__}")
            elif base.__module__ not in ("enum", "typing"):
                _add_methods(surface, name, base)
    return surface


def _add_members(surface, name, members):
    for member in members:
        surface.offer(f"{name}.{member.name} = {member.value!r}")
    for earlier, later in itertools.combinations(members, 2):
        surface.offer(f"{name}.{earlier.name} comes before {later.name}")


def _add_methods(surface, name, owner):
    for attribute, value in vars(owner).items():
        if attribute.startswith("_"):
            continue
        if isinstance(value, property):
            surface.offer(f"{name}.{attribute} is a property")
        elif inspect.isfunction(value):
            _add_parameters(surface, surface.offer(f"{name}.{attribute}()"), value)


def _add_parameters(surface, name, function):
    for position, each in enumerate(inspect.signature(function).parameters.values()):
        if each.name == "self":
            continue
        place = f"at {position}" if each.kind is each.POSITIONAL_OR_KEYWORD else each.kind.name
        surface.offer(f"{name} takes {each.name} {place}")
        if each.default is not each.empty:
            surface.offer(f"{name} has the default {each.name}={each.default!r}")
        elif each.kind not in (each.VAR_POSITIONAL, each.VAR_KEYWORD):
            surface.demands.add((name, each.name))


def command_surface(root):
    """Describes a Typer command: its subcommands, flags, arguments, choices and defaults."""
    surface = Surface()

    def add(name, command):
        surface.offer(name)
        positions = itertools.count(1)
        for each in command.params:
            is_flag = each.param_type_name == "option"
            # Callers give an argument by its position, so its name is free to change.
            labels = each.opts + each.secondary_opts if is_flag else [f"#{next(positions)}"]
            for label in labels:
                where = surface.offer(f"{name} {label}")
                takes_value = not (is_flag and each.is_flag)
                surface.offer(f"{where} takes {'a' if takes_value else 'no'} value")
                if each.multiple or each.nargs == -1:
                    surface.offer(f"{where} may be repeated")
                if each.default is not None:
                    surface.offer(f"{where} defaults to {each.default}")
                for choice in each.type_descriptor.choices or ():
                    surface.offer(f"{where} may be {choice}")
            if each.required:
                surface.demands.add((name, labels[0]))
        for word, subcommand in getattr(command, "commands", {}).items():
            add(f"{name} {word}", subcommand)

    add("gridjudge", root)
    return surface


def openapi_surface(document):
    """Describes the operations and the named schemas of an OpenAPI document."""
    schemas = document["components"]["schemas"]
    surface = Surface({f"schema {name}" for name in schemas})
    requests = _SchemaReader(surface, schemas, is_input=True)
    responses = _SchemaReader(surface, schemas, is_input=False)
    for path, methods in document["paths"].items():
        for method, operation in methods.items():
            name = surface.offer(f"{method.upper()} {path}")
            surface.offer(f"{name} has the id {operation['operationId']}")
            for parameter in operation.get("parameters", []):
                label = f"{parameter['in']} parameter {parameter['name']}"
                requests.add(f"{name} {label}", parameter["schema"])
                if parameter.get("required"):
                    surface.demands.add((name, label))
            body = operation.get("requestBody", {})
            if body.get("required"):
                surface.demands.add((name, "body"))
            requests.add_content(f"{name} body", body)
            for status, response in operation["responses"].items():
                responses.add_content(surface.offer(f"{name} status {status}"), response)
    return surface


def stored_json_surface(schema):
    """Describes the JSON that a Pydantic model reads."""
    surface = Surface()
    _SchemaReader(surface, schema.get("$defs", {}), is_input=True).add(schema["title"], schema)
    return surface


class _SchemaReader:
    """Adds JSON schemas to a surface. A required field is a demand in input, an offer in output."""

    def __init__(self, surface, named_schemas, *, is_input):
        self.surface, self.named_schemas, self.is_input = surface, named_schemas, is_input

    def add_content(self, where, message):
        for media_type, content in message.get("content", {}).items():
            self.add(f"{where} {media_type}", content.get("schema", {}))

    def add(self, where, schema):
        offer = self.surface.offer
        offer(where)
        if not isinstance(schema, dict):
            return
        if "$ref" in schema:
            name = schema["$ref"].rpartition("/")[2]
            offer(f"{where} may be a {name}")
            named = f"{'input' if self.is_input else 'output'} {name}"
            if named not in self.surface.offers:
                self.add(named, self.named_schemas[name])
        # Output that is no longer null breaks nobody.
        if "type" in schema and (self.is_input or schema["type"] != "null"):
            offer(f"{where} may be of type {schema['type']}")
        for value in [schema["const"]] if "const" in schema else schema.get("enum", []):
            offer(f"{where} may be {value!r}")
        if self.is_input and schema.get("default") is not None:
            self._add_default(where, schema["default"])
        for branch in (each for key in ("anyOf", "oneOf", "allOf") for each in schema.get(key, [])):
            self.add(where, branch)
        for name, inner in schema.get("properties", {}).items():
            self.add(f"{where}.{name}", inner)
        for name in schema.get("required", []):
            if self.is_input:
                self.surface.demands.add((where, name))
            else:
                offer(f"{where}.{name} is always present")
        for position, inner in enumerate(schema.get("prefixItems", [])):
            self.add(f"{where}[{position}]", inner)
        for key in ("items", "additionalProperties"):
            if schema.get(key):
                self.add(f"{where}[]", schema[key])

    def _add_default(self, where, default):
        # Key by key, so that an object may gain a field.
        if isinstance(default, dict):
            for key, value in default.items():
                self._add_default(f"{where}.{key}", value)
        else:
            self.surface.offer(f"{where} defaults to {json.dumps(default)}")
