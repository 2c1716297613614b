"""Data sets: reading them, finding them and downloading them."""
