"""What the routes of learners and of teachers share."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Annotated, TypeVar

from fastapi import APIRouter, Depends, Path, Request
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer

from app.classroom.office import Office
from app.classroom.rules import Caller, RefusedError
from app.http import api_router, responses

if TYPE_CHECKING:
    from app.classroom.register import Register

Result = TypeVar("Result")


def class_router() -> APIRouter:
    router = api_router()
    router.responses |= responses(401, 403, 429, 503)
    return router


async def _code(
    code: Annotated[str, Path(pattern="^[A-Za-z0-9 -]{1,12}$", examples=["$CODE"])],
) -> str:
    return code.upper().replace(" ", "").replace("-", "")


Code = Annotated[str, Depends(_code)]


def keyed(name: str, whose: str) -> Callable[..., object]:
    scheme = HTTPBearer(scheme_name=name, description=whose, auto_error=False)

    async def caller(
        code: Code, given: Annotated[HTTPAuthorizationCredentials | None, Depends(scheme)]
    ) -> Caller:
        if not given:
            raise RefusedError(401, "Send a key, as: Authorization: Bearer KEY")
        return Caller(code, given.credentials)

    return caller


def office(request: Request) -> Office:
    found: Office = request.app.state.office
    return found


async def ask(
    request: Request, work: Callable[["Register"], Result], has_key: bool = True
) -> Result:
    return await office(request).ask(request.client.host if request.client else "", work, has_key)
