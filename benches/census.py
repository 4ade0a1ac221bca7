#!/usr/bin/env python3
"""Times the census of the 15-puzzle on disk, and holds it to its targets.

Usage: census.py BINARY [FOLDER]. It needs 2 GB of disk in FOLDER, 5 GB of memory, and about four minutes on two cores.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

GOAL = " ".join(str(tile % 16) for tile in range(1, 17))


@dataclass
class Run:
    counts: list[int]
    seconds: float
    peak_mib: float
    last_layer_bytes: int

    def nanoseconds_per_state(self) -> float:
        return self.seconds / sum(self.counts) * 1e9


def census(depth: int, memory_mib: int | None) -> Run:
    with tempfile.TemporaryDirectory(dir=sys.argv[2] if sys.argv[2:] else None) as scratch:
        folder = Path(scratch)
        (folder / "goal.in").write_text(GOAL)
        on_disk = ["--work", folder, "--memory-limit", f"{memory_mib}M"] if memory_mib else []
        started = time.perf_counter()
        words = [sys.argv[1], "census", "sliding-puzzle", folder / "goal.in", "--json", f"--depth={depth}", *on_disk]
        process = subprocess.Popen(words, stdout=subprocess.PIPE)
        report = json.load(process.stdout)
        usage = os.wait4(process.pid, 0)[2]
        seconds = time.perf_counter() - started
        assert report["verdict"] == "DONE", report
        stored = sum(path.stat().st_size for path in folder.glob(f"*-layer-{depth}-*.keys"))
    run = Run(report["counts"], seconds, usage.ru_maxrss / 1024, stored)
    place = f"on disk under {memory_mib}M" if memory_mib else "in memory"
    print(f"to {depth} {place}: {sum(run.counts):,} states, {seconds:.1f} s, {run.nanoseconds_per_state():.0f} ns each, {run.peak_mib:.0f} MiB")
    return run


def main() -> int:
    in_memory = census(26, None)
    on_disk = census(26, 128)
    shallow = census(24, 256)
    deep = census(28, 256)
    assert in_memory.counts == on_disk.counts == deep.counts[:27], "the counts differ"
    figures = [
        ("time on disk against in memory, at 26", on_disk.seconds / in_memory.seconds, 2.0),
        ("bytes for each state of layer 26", on_disk.last_layer_bytes / on_disk.counts[-1], 4.0),
        ("time for each state at 28 against 24", deep.nanoseconds_per_state() / shallow.nanoseconds_per_state(), 2.0),
        ("peak against the limit, at 28", deep.peak_mib / 256, 1.1),
    ]
    for name, value, target in figures:
        print(f"{name}: {value:.2f} (target {target}) {'met' if value <= target else 'MISSED'}")
    return int(any(value > target for _, value, target in figures))


if __name__ == "__main__":
    sys.exit(main())
