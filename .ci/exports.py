#!/usr/bin/env python3
"""Exports every plugin, compiles each file with bare compilers, and runs it on the plugin's samples.

Usage: exports.py BINARY OLD_RUSTC [--all-engines]. The current compiler builds each file in edition 2024, and
the old one checks it in 2018 and builds it in 2021. Both programs are run.
"""

import json
import os
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

BINARY, OLD_RUSTC = sys.argv[1:3]
# Seconds and mebibytes that each problem's own judge allows.
JUDGE_LIMITS = {
    "stacking-game": (0.5, 512),
    "stacking-game-2": (0.5, 512),
    "eight-puzzle": (1, 32),
    "exam-seating": (2, 512),
    "lights-out": (1, 128),
}


def run(*words: object) -> subprocess.CompletedProcess[str]:
    return subprocess.run(list(map(str, words)), capture_output=True, text=True, timeout=300)


def fault_of(folder: Path, name: str, engine: str) -> str:
    """What is wrong with one export; empty if nothing is."""
    exported = run(BINARY, "export", name, "--engine", engine)
    if exported.returncode:
        return "" if engine != "auto" and "needs the crate" in exported.stderr else exported.stderr
    if "should be faster" in exported.stderr or (engine == "auto" and "does not take" in exported.stderr):
        return exported.stderr
    source = folder / f"{name}-{engine}.rs"
    program = folder / f"{name}-{engine}"
    old_program = folder / f"{name}-{engine}-old"
    source.write_text(exported.stdout)
    size = source.stat().st_size + exported.stdout.count("\n")
    if size >= 64 << 10:
        return f"it has {size} bytes with CRLF line ends"
    # The old compiler does not optimise, so its program also checks for overflow.
    for command in (
        ["rustc", "--edition=2024", "-O", source, "-o", program],
        [OLD_RUSTC, "--edition=2018", "--emit=metadata", source, "--out-dir", folder],
        [OLD_RUSTC, "--edition=2021", "-Clinker=cc", source, "-o", old_program],
    ):
        compiled = run(*command)
        if compiled.returncode:
            return compiled.stderr[:1500]
    samples = Path("problems") / name.replace("-", "_") / "samples"
    for built in (program, old_program):
        judged = run(BINARY, "batch", samples, "--exec", built, "--time-limit", "120s", "--json")
        reports = [json.loads(line) for line in judged.stdout.splitlines()]
        if not reports or any(r["verdict"] != "AC" and "capacity" not in r.get("message", "") for r in reports):
            return judged.stdout + judged.stderr
    if engine == "auto" and name in JUDGE_LIMITS:
        seconds, memory = JUDGE_LIMITS[name]
        run(BINARY, "gen", name, "--hardest", "--out", folder / name)
        judged = run(BINARY, "batch", folder / name, "--exec", program, f"--time-limit={seconds}s", f"--memory-limit={memory}M")
        return judged.stdout + judged.stderr if judged.returncode else ""
    return ""


def main() -> int:
    problems = [json.loads(line) for line in run(BINARY, "list", "--json").stdout.splitlines()]
    chosen = slice(1, None) if "--all-engines" in sys.argv else slice(1)
    jobs = [(problem["name"], engine) for problem in problems for engine in problem["engines"][chosen]]
    with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor(os.cpu_count()) as pool:
        faults = list(pool.map(lambda job: fault_of(Path(folder), *job), jobs))
    for job, fault in zip(jobs, faults):
        if fault:
            print(f"FAILED: {job}: {fault}")
    print(f"{faults.count('')} passed, {len(faults) - faults.count('')} failed")
    return 1 if any(faults) or not faults else 0


if __name__ == "__main__":
    sys.exit(main())
