"""Moves the pixels of many small pictures, as one tall picture that OpenCV takes in one call."""

import cv2
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from model.arrays import Bytes, Floats, Indices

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


def shifted(pictures: Bytes, down: Indices, across: Indices) -> Bytes:
    """Each by its own whole numbers of pixels, with its edge repeated into the gap."""
    count, side, _, channels = pictures.shape
    reach = int(np.abs(across).max())
    rows = np.clip(np.arange(side) - down[:, None], 0, side - 1) + side * np.arange(count)[:, None]
    tall = pictures.reshape(-1, side, channels).take(rows.ravel(), axis=0)
    wide = cv2.copyMakeBorder(tall, 0, 0, reach, reach, cv2.BORDER_REPLICATE)
    windows = sliding_window_view(wide.reshape(count, side, -1), (side, side * channels), (1, 2))
    moved: Bytes = windows[np.arange(count), 0, (reach - across) * channels]
    return moved.reshape(pictures.shape)


def mirrored(pictures: Bytes) -> Bytes:
    tall = pictures.reshape(-1, *pictures.shape[2:])
    return np.asarray(cv2.flip(tall, 1), np.uint8).reshape(pictures.shape)


def batch_last(pictures: Bytes) -> Bytes:
    """The same array, laid out in memory as a convolution wants it."""
    columns = cv2.transpose(pictures.reshape(len(pictures), -1))
    return np.asarray(columns, np.uint8).T.reshape(pictures.shape)
