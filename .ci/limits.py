#!/usr/bin/env python3
"""Takes every engine and every command to a memory limit and to a time limit, and prints the runs that pass theirs.

Usage: limits.py BINARY [PROBLEM...] [--all]. --all prints every run. Time is processor time on one thread, so that a
busy machine fails nothing.
"""

import json
import os
import random
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

BINARY = str(Path(sys.argv[1]).resolve())
DICE = random.Random(1)

# What the process may hold beside a tenth more than its limit: its code, its stacks, and the input in a few forms.
OWN_MEBIBYTES = 15
INPUT_COPIES = 4


def numbers(count: int, most: int) -> str:
    return " ".join(str(DICE.randint(1, most)) for _ in range(count)) + "\n"


def shuffled(first: int, last: int) -> str:
    return " ".join(map(str, DICE.sample(range(first, last + 1), last + 1 - first))) + "\n"


def grid(rows: int, cols: int, symbols: str) -> str:
    return "".join("".join(DICE.choices(symbols, k=cols)) + "\n" for _ in range(rows))


def matrix(side: int) -> str:
    return f"{side}\n" + "".join(" ".join(str((row != col) * (1 + (row + 3) * (col + 3) % 97)) for col in range(side)) + "\n" for row in range(side))


def wide_windows(places: int) -> str:
    return matrix(places) + "".join(f"0 {100 * places if place == 0 else DICE.randint(50, 100) * places}\n" for place in range(places))


# Inputs near their capacities. The other problems get the largest that `gen` makes.
LARGE: dict[str, list[str]] = {
    "bowls": ["500\n" + "3 " * 500],
    "bridge": ["16\n" + numbers(16, 100)],
    "burnt-pancake": ["12\n" + " ".join(str(-size) for size in range(1, 13))],
    "cart": ["1000 1000 2 15\n" + grid(1000, 1000, "123456789")],
    "connect-four": ["-\n", "121212212121343434434343\n"],
    "counting-tilings": ["20 20\n", "10 1000000000000000000\n"],
    "domino-tilings": ["20 20\n"],
    "dust": ["500 500 1000000000000\n" + "".join(("-1 " if row in (9, 10) else "0 ") + numbers(499, 1000) for row in range(500))],
    "elevator-rides": ["23 1000\n" + numbers(23, 500), "28 1000\n" + numbers(28, 500)],
    "endgame": ["7k/8/8/8/8/8/8/KBN5 b\n", "7k/8/8/8/8/8/8/KQ6 b\n"],
    "exam-seating": ["1\n200 20\n" + grid(200, 20, "." * 30 + "x"), "1\n200 16\n" + grid(200, 16, ".")],
    "grid-cycles": ["20 1000\n" + grid(20, 1000, "."), "1000 14\n" + grid(1000, 14, ".")],
    "grid-paths": ["18 1000\n" + grid(18, 1000, ".")],
    "grouping": [matrix(21), matrix(26)],
    "hamiltonian-flights": ["23 506\n" + "".join(f"{a} {b}\n" for a in range(1, 24) for b in range(1, 24) if a != b)],
    "hanoi": ["13\n" + "1 " * 13, "16\n" + "1 " * 16],
    "key-maze": ["1000 1000\n0abcdef" + "." * 993 + "\n" + grid(998, 1000, ".") + "." * 999 + "1\n"],
    "kings": ["16 16\n"],
    "life": ["64 64 1000000000000000000\n" + grid(64, 64, "..#")],
    "lights-out": [grid(1000, 16, "O#")],
    "merge-piles": ["500\n" + "7 " * 500],
    "octal-game": ["0.007\n1\n1000000\n", "0.007\n1\n3000\n", "0.77\n9\n" + numbers(9, 100)],
    "pancake": ["12\n" + shuffled(1, 12), "60\n" + shuffled(1, 60)],
    "peg-solitaire": ["##ooo##\n" * 2 + "ooooooo\nooo.ooo\nooooooo\n" + "##ooo##\n" * 2, "ooo.oo\n" + "oooooo\n" * 4],
    "pocket-cube": ["F U' F2 R F2 U' F U' R2 U R'\n"],
    "removal-game": ["10000\n" + numbers(10_000, 9), "60\n" + numbers(60, 10**9)],
    "salesman": [matrix(23), matrix(26)],
    "sliding-puzzle": ["0 12 9 13 15 11 10 14 3 7 2 5 4 8 6 1\n", "11 10 9 8\n7 6 5 4\n3 1 2 0\n", " ".join(map(str, [*range(24, 0, -1), 0]))],
    "sokoban": ["#" * 16 + "\n#@" + " " * 13 + "#\n" + ("# $ $ $   . . .#\n#" + " " * 14 + "#\n") * 6 + "#" * 16 + "\n"],
    "time-windows": [wide_windows(100)],
    "water-sort": ["16 6\n" + "".join("".join(chr(65 + (tube + 5 * unit) % 12) for unit in range(6)) + "\n" for tube in range(12)) + "-\n" * 4],
}


@dataclass
class Limits:
    mebibytes: int
    seconds: float


# One pair at which memory mostly runs out first, and one at which time does.
SHORT_OF_MEMORY = Limits(40, 1.0)
SHORT_OF_TIME = Limits(4000, 0.1)


@dataclass
class Job:
    words: list[str]
    limits: Limits
    # The cases that it runs one after another, and the time that it is asked to spend beside them.
    cases: int = 1
    more_seconds: float = 0
    input_bytes: int = 0
    # A command that prepares its folder.
    before: list[str] | None = None


def output_of(*words: str) -> str:
    return subprocess.run([BINARY, *words], capture_output=True, text=True, check=True).stdout


def jobs_of(problem: dict, folder: Path) -> Iterator[Job]:
    name = problem["name"]
    if name not in LARGE:
        output_of("gen", name, "--count", "2", "--out", str(folder / name), "--time-limit", "0.1")
    for number, text in enumerate(LARGE.get(name) or [(folder / name / "1-2.in").read_text()]):
        path = folder / f"{name}-{number}.in"
        path.write_text(text)
        commands = [["solve", name, str(path), "--engine", engine] for engine in problem["engines"]]
        commands += [["solve", name, str(path), "--explain"], ["trace", name, str(path), "--html", "page.html"]]
        commands += [["census", name, str(path), "--case", "1", *flags] for flags in ([], ["--work", "work"])]
        commands += [["tables", "build", name, str(path)]]
        for words in commands:
            yield from (Job(words, limits, input_bytes=len(text)) for limits in (SHORT_OF_MEMORY, SHORT_OF_TIME))
        yield Job(["bench", name, str(path), "--engine", "auto"], SHORT_OF_TIME, cases=2, more_seconds=2, input_bytes=len(text))
    if name == "sliding-puzzle":
        census = ["census", name, str(folder / f"{name}-0.in"), "--work", "work", "--depth"]
        yield Job([*census, "21"], Limits(8, 5.0), before=[*census, "20"])
    generated = 4 << 20 if name == "cart" else 0
    limits = Limits(64, 0.2)
    yield Job(["gen", name, "--count", "2", "--out", "cases"], limits, cases=2, input_bytes=generated)
    yield Job(["gen", name, "--hardest", "--seconds", "0.2"], limits, more_seconds=0.5, input_bytes=generated)
    yield Job(["stress", name, "--seconds", "0.5"], limits, more_seconds=0.7, input_bytes=generated)


def run(job: Job, may_repeat: bool = True) -> str | None:
    limits = ["--jobs", "1", "--memory-limit", f"{job.limits.mebibytes}M", "--time-limit", f"{job.limits.seconds}s"]
    with tempfile.TemporaryDirectory() as desk:
        if job.before:
            subprocess.run([BINARY, *job.before], cwd=desk, capture_output=True, check=True)
        # A child's peak starts from that of its parent, so a small program stands between this one and the binary.
        command = ["/usr/bin/time", "--format=%M %U %S", "--output=usage", "timeout", "60", BINARY, *job.words, *limits]
        ran = subprocess.run(command, cwd=desk, env=os.environ | {"STATEWALK_CACHE": desk}, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True)
        kibibytes, user, system = map(float, Path(desk, "usage").read_text().split()[-3:])
    most_mebibytes = 1.1 * job.limits.mebibytes + OWN_MEBIBYTES + INPUT_COPIES * job.input_bytes / 2**20
    most_seconds = job.cases * (1.25 * job.limits.seconds + 0.3) + job.more_seconds
    is_sound = ran.returncode in (0, 3) or (ran.returncode == 2 and ("census" in job.words or "stress" in job.words))
    fits = is_sound and kibibytes / 1024 <= most_mebibytes
    passed = fits and user + system <= most_seconds
    # A virtual machine's first touch of a page is charged to whoever makes it, and can take ten times as long.
    if fits and not passed and user <= most_seconds and may_repeat:
        return run(job, may_repeat=False)
    words = " ".join(Path(word).name for word in job.words + limits[2:])
    line = f"{words}: {kibibytes / 1024:.0f} MiB, {user + system:.2f} s, exit {ran.returncode} {ran.stderr.strip()[-120:]!r}"
    if not passed or "--all" in sys.argv:
        print("ok" if passed else "FAILED", line, flush=True)
    return None if passed else line


def main() -> int:
    wanted = [word for word in sys.argv[2:] if word != "--all"]
    problems = [problem for problem in map(json.loads, output_of("list", "--json").splitlines()) if problem["name"] in wanted or not wanted]
    with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor(os.cpu_count()) as pool:
        os.environ["STATEWALK_CACHE"] = folder
        results = list(pool.map(run, [job for problem in problems for job in jobs_of(problem, Path(folder))]))
    print(f"{results.count(None)} passed, {len(results) - results.count(None)} failed")
    return int(any(results))


if __name__ == "__main__":
    sys.exit(main())
