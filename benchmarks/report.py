"""Printing and timing."""

import time
from pathlib import Path

import numpy as np


def row(what, result):
    print(f"{what:<66} {result}", flush=True)


def seconds(action):
    start = time.perf_counter()
    action()
    return time.perf_counter() - start


def percentiles(durations, *which):
    return ", ".join(f"p{each} {1000 * np.percentile(durations, each):.1f} ms" for each in which)


def megabytes(pid, field="VmRSS"):
    """A process's memory, or with "VmHWM" its peak. Linux only."""
    lines = Path(f"/proc/{pid}/status").read_text().splitlines()
    return next(int(line.split()[1]) for line in lines if line.startswith(field)) * 1024 / 1e6
