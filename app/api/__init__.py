"""The one description of the HTTP API, from which /docs and the pages' types are made."""
