#!/usr/bin/env python3
"""Shows how far `bench --baseline` can be trusted. Usage: drift.py BINARY [SLOWED_BINARY].

It runs the suite against its own saved results, on a quiet machine and beside a busy process. Then it runs it against
those results with every time divided by 1.3, which is how a suite of engines that had all been slowed by 30% would look.
With a second binary, in which you have slowed some engine, it lists the rows that this one calls changed.
"""

import json
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

Row = dict[str, Any]

# It keeps a core and the caches busy.
BUSY = "table = {}\nfor number in range(10**12): table[number * 2654435761 % 4000003] = number"
MOST_CHANGED = 0.02
SLOWDOWN = 1.3


def suite(binary: str, *flags: str | Path) -> list[Row]:
    ran = subprocess.run([binary, "bench", "--json", *flags], stdout=subprocess.PIPE, text=True, check=True)
    return [json.loads(line) for line in ran.stdout.splitlines()]


def changed(title: str, rows: list[Row]) -> float:
    """Prints the rows that changed, and gives their share."""
    found = [row for row in rows if row["change"] != "same"]
    print(f"{title}: {len(found)} of {len(rows)} rows changed")
    for row in found:
        print(f"  {row['engine']} on {row['problem']} {row['case']}: {row['change']}, {row['change_ratio'] or 0:.2f}")
    return len(found) / len(rows)


def quicker(row: Row) -> Row:
    times = ("seconds", "table_seconds")
    return row | {"turns": [turn | {time: turn[time] / SLOWDOWN for time in times} for turn in row["turns"]]}


def main() -> int:
    binary = sys.argv[1]
    with tempfile.TemporaryDirectory() as folder:
        saved = Path(folder, "saved.jsonl")
        rows = suite(binary, "--save", saved)
        shares = [changed("quiet", suite(binary, "--baseline", saved))]
        busy = subprocess.Popen([sys.executable, "-c", BUSY])
        try:
            shares.append(changed("beside a busy process", suite(binary, "--baseline", saved)))
        finally:
            busy.kill()
        for slowed in sys.argv[2:]:
            changed("the slowed binary", suite(slowed, "--baseline", saved))
        saved.write_text("".join(json.dumps(quicker(row)) + "\n" for row in rows))
        caught = [row["change"] == "slower" for row in suite(binary, "--baseline", saved)]
        print(f"slowed by 30%: {sum(caught)} of {len(caught)} rows caught")
    return int(max(shares) > MOST_CHANGED or sum(caught) < len(caught) / 2)


if __name__ == "__main__":
    sys.exit(main())
