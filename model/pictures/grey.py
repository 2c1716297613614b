"""Turns a picture grey in the way that shows its ink best, be it black, chalk, or red on green."""

import cv2
import numpy as np
from PIL import Image

from model.arrays import Floats

SAMPLE_SIDE, SURROUNDINGS = 320, 15  # pixels


def ink_grey(image: Image.Image) -> Floats:
    """Grey levels, in which the ink is dark."""
    sample = np.asarray(image.reduce(max(image.size) // SAMPLE_SIDE + 1))
    detail = (sample.astype(np.float32) - cv2.medianBlur(sample, SURROUNDINGS)).reshape(-1, 3)
    # The mixture of colours in which fine detail is strongest: its first principal component.
    mixture = np.linalg.eigh(detail.T @ detail + 1e-3)[1][:, -1]
    mixture /= np.abs(mixture).sum()
    # Ink is rarer than paper, and so lies further from the usual.
    mixture *= -1 if ((detail @ mixture) ** 3).sum() > 0 else 1
    grey = cv2.transform(np.asarray(image, np.float32), mixture[None].astype(np.float32))
    return np.asarray(grey, np.float32).reshape(image.height, image.width)
