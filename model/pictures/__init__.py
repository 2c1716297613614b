"""From a picture file to the few pixels that a model takes."""
