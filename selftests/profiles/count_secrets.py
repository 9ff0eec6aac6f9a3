#!/usr/bin/env python3
# SPDX-License-Identifier: MIT
"""usage: count_secrets.py RECORDING MAPS

Print how many samples a recording has, how many of their words are kernel addresses,
and how many lie in the mappings of another task. Every word counts, whatever its field.
"""

import struct
import sys
from pathlib import Path

RECORD_SAMPLE = 9
DATA_SECTION = 40
# The numbers above these are small negative ones, such as perf's PERF_CONTEXT_USER.
KERNEL = range(0xFFFF800000000000, 0xFFFFFFFFFF000000)


def main() -> None:
    data = Path(sys.argv[1]).read_bytes()
    mappings = [
        range(*(int(end, 16) for end in line.split()[0].split("-")))
        for line in Path(sys.argv[2]).read_text().splitlines()
    ]
    at, length = struct.unpack_from("QQ", data, DATA_SECTION)
    end = at + length
    samples = 0
    words: set[int] = set()
    while at < end:
        kind, _, size = struct.unpack_from("IHH", data, at)
        if kind == RECORD_SAMPLE:
            samples += 1
            words.update(struct.unpack_from(f"{size // 8 - 1}Q", data, at + 8))
        at += size
    print(
        samples,
        sum(word in KERNEL for word in words),
        sum(word in mapping for word in words for mapping in mappings),
    )


if __name__ == "__main__":
    main()
