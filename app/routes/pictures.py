"""Reading an uploaded picture file."""

import asyncio
import base64
import importlib
import io
from concurrent.futures import ThreadPoolExecutor
from tempfile import SpooledTemporaryFile
from typing import IO, Any

import numpy as np
from fastapi import Request

from app.http import Json, api_router, catalog
from app.routes.predictions import prediction
from app.wire import PicturePrediction
from model.classifier import Model
from model.errors import InputError
from model.pictures.decoding import MAX_BYTES, decode

PREVIEW_SIDE = 480
# One picture at a time bounds the memory, and leaves the other cores to those who are drawing.
DECODER = ThreadPoolExecutor(1)
RAW_BODY = {
    "required": True,
    "content": {"image/*": {"schema": {"type": "string", "format": "binary"}}},
}

router = api_router(most_bytes=MAX_BYTES)


def warm_up() -> None:
    """Neither start-up nor the first upload should wait for SciPy to be imported."""
    DECODER.submit(importlib.import_module, "model.pictures.reading")


@router.post(
    "/predict/image",
    response_model=PicturePrediction,
    openapi_extra={"requestBody": RAW_BODY},
)
async def predict_image(request: Request, model: str | None = None) -> Json:
    """Runs a model on a PNG, JPEG, WebP, GIF, BMP, TIFF, AVIF or HEIC file: the raw body."""
    chosen = catalog(request)[model].model
    if request.headers.get("Content-Type", "").startswith("multipart/"):
        raise InputError("Send the file itself as the body, not a form: curl --data-binary @FILE.")
    # A large upload waits its turn in a nameless file, which vanishes when it is closed.
    with SpooledTemporaryFile(max_size=4_000_000) as file:
        try:
            async for chunk in request.stream():
                await asyncio.to_thread(file.write, chunk)  # a disk can stall
        except OSError as error:
            return Json({"detail": f"The server has no room for the file: {error.strerror}."}, 507)
        return Json(await asyncio.wrap_future(DECODER.submit(_read, chosen, file)))


def _read(model: Model, file: IO[bytes]) -> dict[str, Any]:
    from model.pictures.reading import read_picture

    image = decode(file)
    label, parts = read_picture(model, image)
    pixels = parts[0][0].pixels if parts else np.zeros(model.kind.picture_shape, np.uint8)
    # Browsers cannot show every format that we read, so the page is sent a small copy.
    image.thumbnail((PREVIEW_SIDE, PREVIEW_SIDE))
    preview = io.BytesIO()
    image.save(preview, "JPEG", quality=80)
    return {
        **prediction(parts[0][1] if parts else model.read(pixels)),
        "label": label,
        "pixels": pixels.ravel(),
        "parts": [
            {
                "label": reading.label,
                "confidence": float(reading.probabilities.max()),
                "box": found.box,
                "pixels": found.pixels.ravel(),
            }
            for found, reading in parts
        ],
        "preview": f"data:image/jpeg;base64,{base64.b64encode(preview.getvalue()).decode()}",
    }
