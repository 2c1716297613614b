from urllib.request import urlopen

import numpy as np
from safetensors.numpy import load

w = load(urlopen("http://127.0.0.1:8000/api/models/digits/weights").read())


def softmax(logits):
    e = np.exp(logits - logits.max())  # all positive, and nothing overflows
    return e / e.sum()  # all add up to 1


def read(pixels):  # 784 numbers from 0 to 255
    x = np.array(pixels) / 255
    x = np.maximum(0, x @ w["layer1.weight"] + w["layer1.bias"])  # 64 neurons
    x = np.maximum(0, x @ w["layer2.weight"] + w["layer2.bias"])  # 32 neurons
    return softmax(x @ w["output.weight"] + w["output.bias"])  # 10 probabilities
