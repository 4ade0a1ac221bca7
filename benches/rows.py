#!/usr/bin/env python3
"""Times a count of cycles by a modulus on 100 rows and on 1,000, which must take at most twelve times as long.

Usage: rows.py BINARY [COLUMNS].
"""

import re
import subprocess
import sys
import time

COLUMNS = int(sys.argv[2]) if sys.argv[2:] else 14


def count(rows: int) -> tuple[float, str]:
    """The seconds, and the engine's memory."""
    grid = f"{rows} {COLUMNS}\n" + f"{'.' * COLUMNS}\n" * rows
    words = [sys.argv[1], "solve", "grid-cycles", "--param", "modulus=1000000007", "--jobs", "1", "--stats"]
    started = time.perf_counter()
    ran = subprocess.run(words, input=grid, capture_output=True, text=True, check=True)
    return time.perf_counter() - started, re.findall(r"memory: (.*)", ran.stderr)[0]


def main() -> int:
    rounds = [(count(100), count(1000)) for _ in range(3)]
    short, long = (min(runs) for runs in zip(*rounds))
    print(f"100 rows: {short[0]:.2f} s, {short[1]}; 1,000 rows: {long[0]:.2f} s, {long[1]}; ratio {long[0] / short[0]:.1f}")
    return int(long[0] > 12 * short[0])


if __name__ == "__main__":
    sys.exit(main())
