"""Bilinear warping of many small pictures, as one tall picture that OpenCV warps in one call."""

import cv2
import numpy as np

from model.arrays import Bytes, Floats

CHANNELS = 4  # OpenCV warps four channels about as fast as one, so four pictures travel as one

cv2.setNumThreads(0)  # training and the server share out the cores themselves


def warp(pictures: Bytes, fields: Floats) -> Bytes:
    """Picture i is warped by field i, going round the fields as often as it takes."""
    count, side = pictures.shape[:2]
    turns = -(-count // (CHANNELS * len(fields)))
    # A blank border keeps a neighbour's ink out, and spares OpenCV its slow way with edges.
    bordered = side + 2
    stacks = np.zeros((turns, CHANNELS, len(fields) * bordered, bordered), np.uint8)
    stacks.reshape(-1, bordered, bordered)[:count, 1:-1, 1:-1] = pictures[..., 0]
    inside = np.clip(fields + 1, 0, side + 0.99).reshape(len(fields), 2, -1)
    rows = inside[:, 0] + bordered * np.arange(len(fields), dtype=np.float32)[:, None]
    columns = inside[:, 1].copy()

    warped = np.empty((turns, CHANNELS, *rows.shape), np.uint8)
    for stack, result in zip(stacks, warped, strict=True):
        cv2.split(cv2.remap(cv2.merge(list(stack)), columns, rows, cv2.INTER_LINEAR), list(result))
    return warped.reshape(-1, side, side, 1)[:count]
