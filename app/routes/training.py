"""Starting a training run, and streaming it to the page."""

from urllib.parse import urlsplit

from fastapi import HTTPException, Request
from fastapi.responses import StreamingResponse

from app.http import api_router
from app.training.plan import Plan
from app.training.queue import Queue
from app.training.run import events

router = api_router(most_bytes=4_000_000)


@router.post("/train", response_class=StreamingResponse)
async def train(plan: Plan, request: Request) -> StreamingResponse:
    """Trains a model, and streams server-sent events: any number of `waiting`, then `start`, each
    `frame`, and `done` with the new model's name or `failed`. Hanging up ends the run."""
    if _from_another_site(request):
        raise HTTPException(
            403, "Another site cannot start a run. (A proxy must pass on the Host header.)"
        )
    settings = request.app.state.settings
    queue = Queue(settings.runs_folder, settings.runs_at_once)
    if queue.is_full():
        raise HTTPException(429, "The queue for training is full. Try again in a minute.")
    return StreamingResponse(
        events(plan, queue, settings, request.app.state.stopping),
        media_type="text/event-stream",
        headers={"X-Accel-Buffering": "no"},  # or nginx would hold the frames back
    )


def _from_another_site(request: Request) -> bool:
    # Browsers send Sec-Fetch-Site only to secure origins, so a classroom's plain HTTP needs Origin.
    if site := request.headers.get("Sec-Fetch-Site"):
        return site not in ("same-origin", "none")
    if origin := request.headers.get("Origin"):
        host = request.headers.get("X-Forwarded-Host") or request.headers.get("Host", "")
        try:
            return urlsplit(origin).hostname != urlsplit(f"//{host}").hostname
        except ValueError:
            return True
    return False
