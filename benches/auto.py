#!/usr/bin/env python3
"""Compares `auto` with the best engine of every problem, on small and on large inputs, with the time for tables counted.

Usage: auto.py BINARY [PROBLEM...]. It prints one line for each input, and the worst ratios last.
"""

import json
import math
import os
import random
import subprocess
import sys
import tempfile
from collections import defaultdict
from pathlib import Path

BINARY = sys.argv[1]
TARGET = 1.2
# Below this, the choice itself is most of the time, and a process takes a hundred times as long to start.
LEAST_SECONDS = 20e-6
DICE = random.Random(4)


def run(*words: object) -> str:
    return subprocess.run([BINARY, *map(str, words)], capture_output=True, text=True, timeout=1200).stdout


def drawn(rows: int, cols: int, symbols: str, marks: str = "", is_walled: bool = False) -> str:
    """A line of sizes and a random map, which has each of `marks` once."""
    cells = [[DICE.choice(symbols) for _ in range(cols)] for _ in range(rows)]
    inside = [(row, col) for row in range(1, rows - 1) for col in range(1, cols - 1)]
    for mark, (row, col) in zip(marks, DICE.sample(inside, len(marks))):
        cells[row][col] = mark
    lines = ["".join(line) for line in cells]
    if is_walled:
        lines = ["#" * cols, *(f"#{line[1:-1]}#" for line in lines[1:-1]), "#" * cols]
    return "\n".join([f"{rows} {cols}", *lines])


def roads(cities: int, each: int) -> list[tuple[int, int]]:
    """A ring, and about `each` roads from every city in all."""
    others = [(DICE.randrange(cities), DICE.randrange(cities)) for _ in range(cities * (each - 1))]
    return [(city, (city + 1) % cities) for city in range(cities)] + [(a, b) for a, b in others if a != b]


def tour(cities: int, each: int) -> str:
    costs = {road: DICE.randint(1, 1000) for road in roads(cities, each)}
    return "\n".join([str(cities), *(" ".join(str(costs.get((a, b), 0)) for b in range(cities)) for a in range(cities))])


def flights(cities: int, each: int) -> str:
    legs = roads(cities, each)
    return "\n".join([f"{cities} {len(legs)}", *(f"{a + 1} {b + 1}" for a, b in legs)])


def listed(items: list[int]) -> str:
    return f"{len(items)}\n{' '.join(map(str, items))}"


# Inputs on both sides of each place where `auto` changes engines, which `gen` alone does not reach.
MADE: dict[str, list[str]] = {
    "counting-tilings": ["2 2", "4 4", "4 1000", "6 2000", "8 300", "8 3000", "10 10", "12 20", "14 20", f"10 {10**18}"],
    "kings": ["3 3", "6 6", "7 7", "8 8", "12 12"],
    "salesman": [tour(cities, each) for cities in (12, 16, 20) for each in (2, 4, 30)],
    "hamiltonian-flights": [flights(cities, each) for cities in (14, 20) for each in (3, 6, 20)],
    "exam-seating": ["1\n" + drawn(rows, cols, "....x") for rows, cols in ((10, 10), (18, 18), (200, 6), (200, 200))],
    "marble-escape": [drawn(side, side, "....#", "ORB", is_walled=True) for side in (10, 30, 100)],
    "key-maze": [drawn(side, side, "....#", "01abcdefABCDEF") for side in (50, 300)],
    "sliding-puzzle": ["8 6 7 2 5 4 3 0 1", "0 5 3 2 1\n9 4 8 7 6", "3 1 8 4 13 6 2 12 11 10 15 14 5 0 9 7"],
    "pancake": [listed(DICE.sample(range(1, count + 1), count)) for count in (6, 10, 20, 30)],
    "rush-hour": ["BB.C..D..C.FDAA..F..GGHH.IIJ.....JLL", "..BCC...B..DAAB..DEEE..D..F.GG..F.HH"],
    "bridge": [listed([DICE.randint(1, 10**9) for _ in range(count)]) for count in (8, 14)],
}


def ratios(problem: str, folder: Path) -> list[tuple[float, float, str]]:
    """For each input: `auto`'s ratio, the best time, and a line that describes both."""
    run("gen", problem, "--count", 4, "--seed", 4, "--time-limit", "2s", "--out", folder)
    for number, text in enumerate(MADE.get(problem, [])):
        (folder / f"made-{number}.in").write_text(text + "\n")
    # A user builds a cached table once, so the race starts with a full cache.
    run("batch", problem, folder, "--time-limit", "10s")
    times: dict[str, dict[str, float]] = defaultdict(dict)
    found: dict[str, tuple[float, float, str]] = {}
    paths = sorted(folder.glob("*.in"))
    # Each engine's best run counts. Noise is the usual cause of a miss, so all engines run again on such an input.
    for done in range(1, 9):
        for row in map(json.loads, run("bench", problem, *paths, "--json", "--time-limit", "0.5s").splitlines()):
            engines = times[row["case"]]
            seconds = row["seconds"] + row["table_seconds"] if row["verdict"] in ("AC", "DONE") else math.inf
            engines[row["engine"]] = min(seconds, engines.get(row["engine"], seconds))
        for case, engines in times.items():
            best, name = min((seconds, name) for name, seconds in engines.items())
            if best < math.inf:
                ratio = engines["auto"] / best
                others = ", ".join(f"{other} {seconds / best:.2g}" for other, seconds in engines.items() if other not in (name, "auto"))
                line = f"{ratio:5.2f}  {problem} {Path(case).stem}: {name} takes {best * 1e6:.0f} us ({others})"
                found[case] = (ratio, best, line)
        paths = [Path(case) for case, row in found.items() if done < 2 or (row[0] > TARGET and row[1] >= LEAST_SECONDS)]
        if not paths:
            break
    return list(found.values())


def main() -> None:
    found = []
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["STATEWALK_CACHE"] = scratch
        for problem in sys.argv[2:] or [json.loads(line)["name"] for line in run("list", "--json").splitlines()]:
            found += (rows := ratios(problem, Path(scratch) / problem))
            print(*(row[2] for row in rows), sep="\n", flush=True)
    timed = sorted((row for row in found if row[1] >= LEAST_SECONDS), reverse=True)
    misses = [row[2] for row in timed if row[0] > TARGET]
    print(f"\nOf {len(timed)} inputs that take {LEAST_SECONDS * 1e6:.0f} us or more, {len(misses)} are above {TARGET}:")
    print(*misses, sep="\n")


if __name__ == "__main__":
    main()
