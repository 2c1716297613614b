"""Models to and from ONNX, the format that other tools share."""
