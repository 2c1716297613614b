"""What a model is, and how it does on its test pictures."""

import asyncio
from typing import Annotated, Any, Literal

import numpy as np
from fastapi import Path, Query, Request
from fastapi.responses import FileResponse

from app.catalog import Entry
from app.http import Json, api_router, catalog
from app.wire import NeuronAddress, checked_neuron, checked_sample, packed, weight_pictures
from model.data.labelled import Labelled
from model.errors import NotFoundError
from model.evaluation import SHORTLISTS, Evaluation
from model.explanation import templates
from model.weights_file import SUFFIX

Position = Annotated[int, Path(ge=0, le=10**9)]
Offset = Annotated[int, Query(ge=0, le=10**9)]

router = api_router()


@router.get("/models")
async def list_models(request: Request) -> Json:
    """Describes the models that everyone can use."""
    return Json([_description(entry) for entry in catalog(request).listed.values()])


@router.get("/models/{name}")
async def describe(name: str, request: Request) -> Json:
    """Describes one model, with its first layer's weights as pictures."""
    entry = catalog(request)[name]
    network = entry.model.network
    has_weights = network.parameters[network.stages[0].first]
    pictures = weight_pictures(templates(entry.model)) if has_weights else None
    return Json({**_description(entry), "templates": pictures})


@router.get("/models/{name}/weights", response_class=FileResponse)
async def download_weights(name: str, request: Request) -> FileResponse:
    """Gives the weights file of a model that was made on the Train page."""
    shelf = catalog(request).shelf
    if not shelf.holds(name):
        raise NotFoundError("There is no model of that name from the Train page, or no longer.")
    return FileResponse(shelf.path(name), filename=f"my-model{SUFFIX}")


@router.get("/models/{name}/samples/{position}")
async def sample(
    name: str,
    position: Position,
    request: Request,
    order: Literal["by-number", "least-certain"] = "by-number",
) -> Json:
    """Gives one test picture, in base64, with its true label. May answer 202."""
    entry = catalog(request)[name]
    data = await asyncio.to_thread(entry.test_set)
    index = checked_sample(data, position)
    if order == "least-certain":
        index = int((await entry.evaluation.result()).least_certain_first[position])
    return Json({**_sample(data, index), "position": position, "count": len(data)})


@router.get("/models/{name}/evaluation")
async def evaluation(name: str, request: Request) -> Json:
    """Gives the figures of the Evaluate page. Answers 202 with `progress` until they are ready."""
    done = await catalog(request)[name].evaluation.result()
    summary = done.summary()
    for shortlist in SHORTLISTS:
        summary[shortlist] = _with_pixels(done, summary[shortlist])
    return Json(summary)


@router.get("/models/{name}/results")
async def results(
    name: str,
    request: Request,
    start: Offset = 0,
    size: Annotated[int, Query(ge=1, le=200)] = 60,
    truth: Offset | None = None,
    answer: Offset | None = None,
) -> Json:
    """Gives test pictures with their answers: of all, or of one cell of the confusion matrix.
    May answer 202."""
    done = await catalog(request)[name].evaluation.result()
    chosen = np.arange(len(done.data))
    if truth is not None and answer is not None:
        chosen = done.cell(truth, answer)
    page = done.results(chosen[start : start + size])
    return Json({"count": len(chosen), "results": _with_pixels(done, page)})


@router.get("/models/{name}/layers/{layer}/neurons/{index}/favourites")
async def favourites(name: str, layer: Position, index: Position, request: Request) -> Json:
    """Gives the test pictures that excite a neuron most. May answer 202."""
    entry = catalog(request)[name]
    checked_neuron(entry.model, NeuronAddress(layer=layer, index=index))
    best = (await entry.favourites.result())[layer][index]
    return Json([_sample(entry.test_set(), number) for number in best.tolist() if number >= 0])


def _sample(data: Labelled, index: int) -> dict[str, Any]:
    truth = data.classes[data.labels[index]]
    return {"index": index, "truth": truth, "pixels": packed(data.pictures[index])}


def _with_pixels(done: Evaluation, results: list[dict[str, Any]]) -> list[dict[str, Any]]:
    return [each | _sample(done.data, each["index"]) for each in results]


def _description(entry: Entry) -> dict[str, Any]:
    model, network = entry.model, entry.model.network
    return {
        "name": entry.name,
        "title": entry.title,
        "labels": model.labels,
        "input": {"kind": model.kind.name, "shape": model.kind.shape},
        "reads_digits": model.reads_digits,
        "parameters": network.size,
        "layers": [
            {
                "name": stage.name,
                "shape": stage.shape,
                "caption": network.layers[stage.first].caption,
            }
            for stage in network.stages
        ],
        "scores": model.scores,
        "note": model.note,
        "data": model.recipe.get("data"),
    }
