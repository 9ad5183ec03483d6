#!/usr/bin/env python3
"""Prints src/image/basis/eac_headers.def: the EAC alpha block nearest to each ETC1S ramp, by trying them all."""
from operator import add

ETC1S_STEPS = [(2, 8), (5, 17), (9, 29), (13, 42), (18, 60), (24, 80), (33, 106), (47, 183)]
EAC_STEPS = [(3, 6, 9, 15), (3, 7, 10, 13), (2, 5, 8, 13), (2, 4, 6, 13), (3, 6, 8, 12), (3, 7, 9, 11), (4, 7, 8, 11),
             (3, 5, 8, 11), (2, 6, 8, 10), (2, 5, 8, 10), (2, 4, 8, 10), (2, 5, 7, 10), (3, 4, 7, 10), (1, 2, 3, 10),
             (4, 6, 8, 9), (3, 5, 7, 9)]
# The base, the multiplier, which may not be zero, and the table.
HEADERS = [header for header in range(1 << 16) if header & 0xf0]


def clamp(value: int) -> int:
    return min(max(value, 0), 255)


def eac_values(header: int) -> list[int]:
    steps = [step for size in EAC_STEPS[header & 15] for step in (-size, size - 1)]
    return [clamp((header >> 8) + (header >> 4 & 15) * step) for step in steps]


def ramp_values(ramp: int) -> list[int]:
    small, large = ETC1S_STEPS[ramp & 7]
    return [clamp((ramp & 0xf8 | ramp >> 5) + step) for step in (-large, -small, small, large)]


def main() -> None:
    columns = [bytes(column) for column in zip(*map(eac_values, HEADERS))]
    errors = []  # For each value, its squared error under each header.
    for value in range(256):
        distances = bytes(abs(other - value) for other in range(256))
        translated = [column.translate(distances) for column in columns]
        errors.append([min(nearest) ** 2 for nearest in zip(*translated)])
    best = []
    for ramp in range(256):
        darkest, dark, light, lightest = (errors[value] for value in ramp_values(ramp))
        inner = list(map(add, dark, light))
        lower, upper = list(map(add, inner, darkest)), list(map(add, inner, lightest))
        best += [HEADERS[sums.index(min(sums))] for sums in (inner, lower, upper, list(map(add, lower, lightest)))]
    print("// Written by scripts/make_eac_headers.py. etc1s_to_etc.c says what the entries are.")
    for start in range(0, len(best), 12):
        print(" ".join(f"0x{header:04x}," for header in best[start:start + 12]))


if __name__ == "__main__":
    main()
