"""Puts the server together."""

import asyncio
import signal
import threading
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from functools import partial
from importlib.metadata import version

from fastapi import FastAPI
from fastapi.middleware.gzip import GZipMiddleware
from fastapi.staticfiles import StaticFiles
from threadpoolctl import threadpool_limits

from app.assets import STATIC
from app.catalog import Catalog
from app.http import SecurityHeaders, explain_errors
from app.routes import challenges, models, pages, pictures, predictions, training
from app.settings import Settings
from app.training.shelf import Shelf


def create_app(settings: Settings | None = None) -> FastAPI:
    settings = settings or Settings()
    # One picture is too little work to share out, and idle BLAS threads spin.
    threadpool_limits(1)
    shelf = Shelf(settings.runs_folder)

    async def tidy_regularly() -> None:
        while True:
            shelf.tidy()
            await asyncio.sleep(600)

    @asynccontextmanager
    async def lifespan(app: FastAPI) -> AsyncIterator[None]:
        tidying = asyncio.create_task(tidy_regularly())
        pictures.warm_up()
        _notice_signals(app.state.stopping)
        yield
        tidying.cancel()

    app = FastAPI(
        title="Digitlens",
        version=version("digitlens"),
        lifespan=lifespan,
        docs_url=None,  # FastAPI's own reference loads from other hosts; pages.py has ours
        redoc_url=None,
        telemetry={"tracing": False, "metrics": False, "logs": False},
    )
    app.state.settings = settings
    app.state.stopping = threading.Event()
    app.state.catalog = Catalog(settings, shelf)
    for routes in (predictions, pictures, challenges, models, training, pages):
        app.include_router(routes.router)
    app.mount("/static", StaticFiles(directory=STATIC))
    app.add_middleware(GZipMiddleware, minimum_size=2500, compresslevel=1)
    app.add_middleware(SecurityHeaders)
    explain_errors(app)
    return app


def _notice_signals(stopping: threading.Event) -> None:
    """uvicorn waits for open streams before it tells us to stop, so they must hear sooner."""

    def notice(pass_on: Callable[..., object], *arguments: object) -> None:
        stopping.set()
        pass_on(*arguments)

    if threading.current_thread() is threading.main_thread():
        for each in (signal.SIGINT, signal.SIGTERM):
            if callable(handler := signal.getsignal(each)):
                signal.signal(each, partial(notice, handler))
