"""Running a network on pixels, and explaining what it did.

These handlers are async on purpose: an answer takes less time than handing it to a thread would.
"""

from typing import Any

from fastapi import Request

from app.catalog import Catalog, Entry, Units
from app.http import Json, api_router, catalog
from app.shipped import DIGIT_MODELS
from app.wire import (
    AccuracyQuestion,
    ExplainQuestion,
    Explanation,
    Prediction,
    PredictQuestion,
    checked_neuron,
    picture_from,
)
from model import explanation
from model.arrays import Floats, largest
from model.classifier import Model, Reading
from model.errors import InputError
from model.explanation import Neuron
from model.inputs import DRAWING

router = api_router()


@router.post("/predict", response_model=Prediction)
async def predict(question: PredictQuestion, request: Request) -> Json:
    """Runs a model on one picture's pixels, and gives the answer and every layer's activations."""
    model = _altered(catalog(request)[question.model], question.off)
    picture = picture_from(question.pixels, model.kind)
    reading = model.read(picture)
    reply = prediction(reading, question.decimals)
    neuron = checked_neuron(model, question.neuron) if question.neuron else None
    answer = int(reading.logits.argmax())
    if neuron:
        reply["neuron"] = _arithmetic(reading, neuron)
    if question.paths:
        end = neuron or (len(model.network.stages) - 1, answer)
        reply["paths"] = explanation.strongest_paths(reading, end)
    if question.why:
        against = question.why.against
        if against is None or against == answer:
            against = next(int(each) for each in largest(reading.logits, 2) if each != answer)
        reply["why"] = {"for": answer, "against": against, **_evidence(reading, answer, against)}
    if question.compare and model.kind is DRAWING:
        reply["compare"] = _second_opinions(catalog(request), picture)
    return Json(reply)


@router.post("/explain", response_model=Explanation)
async def explain(question: ExplainQuestion, request: Request) -> Json:
    """Shares the difference between two classes' logits out among the pixels, exactly."""
    model = _altered(catalog(request)[question.model], question.off)
    reading = model.read(picture_from(question.pixels, model.kind))
    return Json(_evidence(reading, question.favoured, question.against))


@router.post("/accuracy")
async def accuracy(question: AccuracyQuestion, request: Request) -> Json:
    """Gives the test accuracy `before` and `after` neurons are switched off. May answer 202."""
    entry = catalog(request)[question.model]
    altered = entry.accuracy_without(_units(question.off))
    whole = await entry.evaluation.result()
    return Json(
        {"before": whole.accuracy, "after": await altered.result(), "count": len(whole.data)}
    )


def prediction(reading: Reading, decimals: int | None = None) -> dict[str, Any]:
    layers = []
    for number, stage in enumerate(reading.network.stages):
        values = reading.activations(number).ravel()
        if decimals is not None and stage is not reading.network.stages[-1]:
            values = values.round(decimals)
        layers.append({"name": stage.name, "shape": stage.shape, "activations": values})
    return {
        "label": reading.label,
        "probabilities": reading.probabilities,
        "entropy": reading.entropy,
        "layers": layers,
    }


def _units(off: list[list[int]]) -> Units:
    return frozenset((stage, unit) for stage, unit in off)


def _altered(entry: Entry, off: list[list[int]]) -> Model:
    return entry.without(_units(off)) if off else entry.model


def _evidence(reading: Reading, favoured: int, opposed: int) -> dict[str, Any]:
    if max(favoured, opposed) >= len(reading.logits):
        raise InputError(f"for, against: this model's classes are 0 to {len(reading.logits) - 1}.")
    evidence, bias = explanation.evidence(reading, favoured, opposed)
    return {"evidence": evidence.transpose(1, 2, 0).ravel(), "bias": bias}


def _arithmetic(reading: Reading, neuron: Neuron) -> dict[str, Any]:
    sums = explanation.arithmetic(reading, neuron)
    return {
        **vars(sums),
        "layer": neuron[0],
        "index": neuron[1],
        "shape": sums.inputs.shape,
        "inputs": sums.inputs.ravel(),
        "weights": sums.weights.ravel(),
        "patch": explanation.visible_patch(reading.network, neuron),
    }


def _second_opinions(models: Catalog, picture: Floats) -> list[dict[str, Any]]:
    readings = {name: models[name].model.read(picture) for name in DIGIT_MODELS}
    return [
        {"model": name, "label": reading.label, "probabilities": reading.probabilities}
        for name, reading in readings.items()
    ]
