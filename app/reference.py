"""Turns the OpenAPI description into the rows of the API reference page."""

from collections.abc import Iterator
from typing import Any

Schema = dict[str, Any]
Row = tuple[str, str, bool, str]  # name, type, whether it is required, description


def operations(openapi: Schema) -> Iterator[Schema]:
    schemas = openapi["components"]["schemas"]
    for path, methods in openapi["paths"].items():
        for method, operation in methods.items():
            query = [
                (each["name"], _type(each["schema"]), each["required"], "In the query string.")
                for each in operation.get("parameters", [])
                if each["in"] == "query"
            ]
            yield {
                "title": f"{method.upper()} {path}",
                "description": operation["description"],
                "takes": [*query, *_rows(_json_schema(operation.get("requestBody", {})), schemas)],
                "gives": list(_rows(_json_schema(operation["responses"]["200"]), schemas)),
            }


def _json_schema(body: Schema) -> Schema:
    return dict(body.get("content", {}).get("application/json", {}).get("schema", {}))


def _innermost(schema: Schema) -> Schema:
    inner = schema.get("items") or schema.get("anyOf", [None])[0]
    return _innermost(inner) if inner else schema


def _rows(schema: Schema, schemas: Schema, prefix: str = "") -> Iterator[Row]:
    fields = schemas.get(_innermost(schema).get("$ref", "").rpartition("/")[2], {})
    for name, field in fields.get("properties", {}).items():
        required = name in fields.get("required", [])
        yield prefix + name, _type(field), required, field.get("description", "")
        yield from _rows(field, schemas, f"{prefix}{name}.")


def _type(schema: Schema) -> str:
    if "anyOf" in schema:
        return " or ".join(map(_type, schema["anyOf"]))
    if "enum" in schema:
        return " or ".join(map(str, schema["enum"]))
    return f"[{_type(schema['items'])}]" if "items" in schema else schema.get("type", "object")
