"""The pages, and the few plain routes that go with them.

Every address in a page is relative, and all pages sit at one depth, so any sub-path works.
"""

import io
import posixpath
import re
from functools import cache
from typing import Annotated, Any

import segno
from fastapi import APIRouter, Query, Request, Response
from fastapi.responses import HTMLResponse
from jinja2 import Environment, FileSystemLoader, StrictUndefined

from app import reference
from app.assets import STATIC, TEMPLATES
from app.challenges import CHALLENGES
from app.http import Json, catalog
from app.shipped import DIGIT_MODELS
from app.training.plan import available_data
from app.training.shelf import Shelf
from model.pictures.decoding import MAX_BYTES
from model.training.material import PEN_STRANGERS

router = APIRouter(default_response_class=HTMLResponse, include_in_schema=False)
templates = Environment(
    loader=FileSystemLoader(TEMPLATES),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)


@cache
def _modules(script: str) -> list[str]:
    """A script and all that it imports. Named up front, they all load at once."""
    found = [script]
    for module in found:
        source = (STATIC / "js" / module).read_text(encoding="utf-8")
        for relative in re.findall(r'^(?:import|\}).* from "(.+)";$', source, re.MULTILINE):
            imported = posixpath.normpath(posixpath.join(module, "..", relative))
            if imported not in found:
                found.append(imported)
    return found


def _page(name: str, request: Request, **context: Any) -> str:
    # A page opened at localhost has no address that it could give to others.
    is_host = request.url.hostname in ("localhost", "127.0.0.1", "0.0.0.0", "::1")
    return templates.get_template(f"{name}.html").render(
        page=name,
        modules=_modules,
        catalog=catalog(request),
        digit_models=[catalog(request)[name] for name in DIGIT_MODELS],
        join_url=request.app.state.settings.join_url if is_host else "./",
        **context,
    )


@router.api_route("/", methods=["GET", "HEAD"])
async def draw(request: Request) -> str:
    listing = (STATIC / "forward_pass.py").read_text(encoding="utf-8")
    return _page("draw", request, challenges=CHALLENGES, listing=listing, most_bytes=MAX_BYTES)


@router.get("/evaluate")
async def evaluate(request: Request) -> str:
    return _page("evaluate", request, score_titles=("MNIST test pictures", PEN_STRANGERS))


@router.get("/train")
async def train(request: Request) -> str:
    data_sets = available_data(request.app.state.settings.data)
    return _page("train", request, data_sets=data_sets, hours=Shelf.HOURS)


@router.get("/docs")
async def api_reference(request: Request) -> str:
    return _page("reference", request, operations=reference.operations(request.app.openapi()))


@router.get("/qr.svg")
async def qr_code(text: Annotated[str, Query(min_length=1, max_length=300)]) -> Response:
    svg = io.BytesIO()
    segno.make_qr(text).save(svg, kind="svg", omitsize=True, light="white")
    return Response(svg.getvalue(), media_type="image/svg+xml")


@router.api_route("/healthz", methods=["GET", "HEAD"])
async def health() -> Json:
    return Json({"status": "ok"})
