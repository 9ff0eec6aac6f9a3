#!/usr/bin/env python3
# SPDX-License-Identifier: MIT
"""Count the events of named regions of a Python program, through ctypes."""

import ctypes
from collections.abc import Iterator
from contextlib import contextmanager

meter = ctypes.CDLL("libpfmeter.so.1")


class Figures(ctypes.Structure):
    """struct pfm_mark_figures"""

    _fields_ = (
        ("calls", ctypes.c_uint64),
        ("passes", ctypes.c_uint64),
        ("short_passes", ctypes.c_uint64),
        ("total", ctypes.c_uint64),
        ("min", ctypes.c_uint64),
        ("max", ctypes.c_uint64),
        ("stddev", ctypes.c_double),
    )


@contextmanager
def mark(name: str) -> Iterator[None]:
    """Measure a block. The interpreter's way in and out is counted too."""
    text = name.encode()
    meter.pfm_mark_begin(text)
    try:
        yield
    finally:
        meter.pfm_mark_end(text)


def total(name: str, event: str) -> int:
    """Return what a region has counted so far, in all threads."""
    figures = Figures()
    if meter.pfm_mark_read(name.encode(), event.encode(), 0, ctypes.byref(figures)):
        meter.pfm_meter_reason.restype = ctypes.c_char_p
        raise RuntimeError(meter.pfm_meter_reason().decode())
    return int(figures.total)


for size in (100_000, 200_000):
    with mark(f"sum of {size}"):
        sum(range(1000, 1000 + size))
    print(size, "numbers take", total(f"sum of {size}", "instructions"), "instructions")
