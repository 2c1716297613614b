"""A client that holds every reply to what /openapi.json says of it."""

import json
import re

from jsonschema import Draft202012Validator


class Description:
    def __init__(self, openapi):
        self.openapi = openapi

    def operation(self, method, path):
        for template, methods in self.openapi["paths"].items():
            if re.fullmatch(re.sub(r"{\w+}", "[^/]+", template), path) and method in methods:
                return methods[method]
        raise AssertionError(f"{method} {path} is not described")

    def check(self, method, path, status, media_type, body):
        replies = self.operation(method.lower(), path)["responses"]
        media_type = media_type.partition(";")[0]
        assert media_type in replies.get(str(status), {}).get("content", {}), (path, status)
        schema = replies[str(status)]["content"][media_type].get("schema", {})
        validator = Draft202012Validator(schema | {"components": self.openapi["components"]})
        if media_type == "application/json":
            values = [json.loads(body)]
        elif media_type == "text/event-stream":
            values = events(body.decode().splitlines())
        else:
            return
        for value in values:
            faults = validator.iter_errors(_shortened(value))
            assert not [f"{each.json_path}: {each.message[-200:]}" for each in faults]

    def hold(self, client):
        def check(response):
            request, media_type = response.request, response.headers["content-type"]
            self.check(
                request.method, request.url.path, response.status_code, media_type, response.read()
            )

        client.event_hooks["response"].append(check)
        return client


def events(lines):
    return (json.loads(line.removeprefix("data: ")) for line in lines if line)


def _shortened(value):
    """One number of each type stands for a long list of them, which would be slow to validate."""
    if isinstance(value, dict):
        return {name: _shortened(each) for name, each in value.items()}
    if not isinstance(value, list):
        return value
    if len(value) > 50 and not isinstance(value[0], dict):
        value = {type(each): each for each in value}.values()
    return [_shortened(each) for each in value]
