#!/usr/bin/env python3
"""Builds the tables of three chess endings from an empty cache, and checks their longest mates.

Usage: endgames.py BINARY. The tables of one man are too small for the cache, so every position of theirs is asked for.
"""

import itertools
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

BINARY = sys.argv[1]
TABLE_HEADER_BYTES = 4096


def fen(men: dict[int, str]) -> str:
    ranks = ("".join(men.get(8 * rank + file, "1") for file in range(8)) for rank in reversed(range(8)))
    return "/".join(ranks) + " b\n"


def longest_with_one_man(letter: str, folder: Path) -> int:
    """By symmetry, the black king need only stand in one eighth of the board."""
    folder.mkdir()
    corner = [8 * rank + file for file in range(4) for rank in range(file + 1)]
    for black, white, man in itertools.product(corner, range(64), range(64)):
        if man not in (black, white) and max(abs(black // 8 - white // 8), abs(black % 8 - white % 8)) > 1:
            (folder / f"{black}-{white}-{man}.in").write_text(fen({black: "k", white: "K", man: letter}))
    lines = subprocess.run([BINARY, "batch", "endgame", folder, "--json"], capture_output=True, check=True).stdout.splitlines()
    answers = {json.loads(line)["answer"].strip() for line in lines}
    return max(int(answer) for answer in answers - {"draw"})


def longest_with_bishop_and_knight(cache: Path) -> int:
    (cache / "start.in").write_text("7k/8/8/8/8/8/8/KBN5 b\n")
    started = time.perf_counter()
    process = subprocess.Popen([BINARY, "solve", "endgame", cache / "start.in"], stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0
    table = (cache / "endgame-BN.table").read_bytes()[TABLE_HEADER_BYTES:]
    print(f"bishop and knight: {time.perf_counter() - started:.2f} s, {usage.ru_maxrss / 1024:.0f} MiB, a table of {len(table) >> 20} MiB")
    # An entry of `2 * plies + 2` is a loss, and only Black can lose.
    return max(entry // 2 - 1 for entry in set(table) if entry % 2 == 0)


def main() -> int:
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["STATEWALK_CACHE"] = scratch
        found = {"BN": longest_with_bishop_and_knight(Path(scratch))}
        found |= {letter: longest_with_one_man(letter, Path(scratch) / letter) for letter in "QR"}
    print(f"the longest mates, in plies with Black to move: {found}")
    return int(found != {"Q": 20, "R": 32, "BN": 66})


if __name__ == "__main__":
    sys.exit(main())
