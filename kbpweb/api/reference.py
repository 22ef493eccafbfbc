"""The OpenAPI description as one of our own pages. Swagger UI fails the accessibility checks that they pass."""

from typing import Any, NamedTuple

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from ninja import NinjaAPI
from ninja.openapi.docs import DocsBase

Json = dict[str, Any]


class Field(NamedTuple):
    name: str
    type: str
    link: str  # The name of the object that the type refers to, if any.
    required: bool
    description: str


class Reference(DocsBase):
    def render_page(self, request: HttpRequest, api: NinjaAPI, **kwargs: Any) -> HttpResponse:
        schema = api.get_openapi_schema()
        named = schema["components"]["schemas"]
        operations = [
            {"method": method.upper(), "path": path, "fields": _operation_fields(operation, named), **operation}
            for path, methods in schema["paths"].items()
            for method, operation in methods.items()
        ]
        objects = {name: _object_fields(found, named) for name, found in named.items() if "properties" in found}
        used = {field.link for fields in [*objects.values(), *(op["fields"] for op in operations)] for field in fields}
        context = {"operations": operations, "objects": sorted(item for item in objects.items() if item[0] in used)}
        return render(request, "api/reference.html", context)


def _operation_fields(operation: Json, named: Json) -> list[Field]:
    fields = [
        _field(parameter["name"], parameter["schema"], named, parameter.get("required", False))
        for parameter in operation["parameters"]
        if parameter["in"] == "query"
    ]
    for media_type, body in operation.get("requestBody", {}).get("content", {}).items():
        if media_type == "application/json":
            fields.append(_field("Body", body["schema"], named, required=True))
        else:
            fields += _object_fields(body["schema"], named)
    status, answer = next(iter(operation["responses"].items()))
    if shape := answer.get("content", {}).get("application/json", {}).get("schema"):
        fields.append(_field(f"Answer ({status})", shape, named))
    return fields


def _object_fields(schema: Json, named: Json) -> list[Field]:
    required = schema.get("required", ())
    return [_field(name, field, named, name in required) for name, field in schema["properties"].items()]


def _field(name: str, schema: Json, named: Json, required: bool = False) -> Field:
    default = f" Default: {schema['default']}." if schema.get("default") else ""
    return Field(name, *_describe(schema, named), required, (schema.get("description", "") + default).strip())


def _describe(schema: Json, named: Json) -> tuple[str, str]:
    """Return a type in words, and the name of the object in it."""
    if "$ref" in schema:
        name = schema["$ref"].rpartition("/")[2]
        return (name, name) if "properties" in named[name] else _describe(named[name], named)
    if "enum" in schema:
        return " | ".join(schema["enum"]), ""
    if choices := schema.get("anyOf") or schema.get("allOf"):
        words, links = zip(*(_describe(choice, named) for choice in choices), strict=True)
        return " | ".join(words), max(links)
    if "prefixItems" in schema:
        return f"[{', '.join(item['type'] for item in schema['prefixItems'])}]", ""
    if "items" in schema:
        item, link = _describe(schema["items"], named)
        return f"list of {item}", link
    return schema.get("format") or schema["type"], ""
