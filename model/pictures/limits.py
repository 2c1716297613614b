"""How much of a picture is read, and when a reading is doubted."""

MAX_BYTES = 200_000_000  # holds an uncompressed 50-megapixel TIFF
MAX_PIXELS = 70_000_000  # above a 64-megapixel phone camera
MAX_PIXELS_BY_FORMAT = {"WEBP": 40_000_000, "AVIF": 52_000_000}  # these decode into several copies
MAX_SIDE = 30_000
MOST_DIGITS = 400
SURE = 0.7  # a digit of a number that the model is less sure of is marked as doubtful
