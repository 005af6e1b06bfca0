#!/usr/bin/env python3
"""Writes seeded, valid programs in the plain listing form, to compare with a ROM. See docs/compatibility.md."""
import argparse
from pathlib import Path

from generator.tricks import SpectrumTricks, TimexTricks, Tricks, Zx81Tricks

GENERATORS: dict[str, type[Tricks]] = {"zx81": Zx81Tricks, "ts1000": Zx81Tricks, "zx48": SpectrumTricks, "ts2068": TimexTricks}


def generate(machine: str, seed: int) -> str:
    return GENERATORS[machine](seed).program()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("machine", choices=GENERATORS)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--count", type=int, default=1000)
    parser.add_argument("--first-seed", type=int, default=0)
    arguments = parser.parse_args()
    arguments.folder.mkdir(parents=True, exist_ok=True)
    for seed in range(arguments.first_seed, arguments.first_seed + arguments.count):
        (arguments.folder / f"{seed}.bas").write_text(generate(arguments.machine, seed), encoding="utf-8")
