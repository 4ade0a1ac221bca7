#!/usr/bin/env python3
"""Runs the release binary over test data that is not part of the project.

Usage: outside_data.py BINARY FOLDER [--full], where FOLDER holds `cases/` and `corpus/`.
--full adds what takes minutes: 11 and 12 pancakes, the 15-puzzle to distance 28, cycles on 20 x 20, Connect Four on 5 x 5.
"""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

BINARY, DATA = sys.argv[1], Path(sys.argv[2])
CORPUS = DATA / "corpus"
results: list[bool] = []


def run(*words: object, text: str = "") -> subprocess.CompletedProcess[str]:
    return subprocess.run([BINARY, *map(str, words)], input=text, capture_output=True, text=True, timeout=300)


def check(what: str, passed: bool, details: object = "") -> None:
    results.append(passed)
    if not passed:
        print(f"FAILED: {what}\n{details}", flush=True)


def judge(problem: str, folder: Path, engine: str = "auto") -> None:
    """Every case must be accepted. An engine other than `auto` may refuse one that is past its stated capacity."""
    ran = run("batch", problem, folder, "--engine", engine, "--json")
    reports = [json.loads(line) for line in ran.stdout.splitlines()]
    wrong = [r for r in reports if r["verdict"] != "AC" and (engine == "auto" or "capacity" not in r.get("message", ""))]
    check(f"{problem} by {engine} on {folder}", bool(reports) and not wrong, wrong or ran.stderr)


def samples_and_cases() -> None:
    for problem in map(json.loads, run("list", "--json").stdout.splitlines()):
        name = problem["name"]
        for folder in filter(Path.is_dir, (CORPUS / "samples" / name, DATA / "cases" / "right" / name)):
            for engine in problem["engines"]:
                judge(name, folder, engine)
    for path in (DATA / "cases" / "refused").glob("*/*.in"):
        ran = run("solve", path.parent.name, path)
        check(f"refusal of {path}", ran.returncode == 2 and f"{path.name}:" in ran.stderr and "expected" in ran.stderr, ran)


def table(name: str) -> list[list[int]]:
    return [list(map(int, line.split())) for line in (CORPUS / "tables" / f"{name}.tsv").read_text().splitlines()[1:]]


def census(problem: str, text: str, *flags: str) -> list[list[int]]:
    return [list(map(int, line.split())) for line in run("census", problem, *flags, text=text).stdout.splitlines()]


def as_cases(folder: Path, cases: list[tuple[str, object]]) -> Path:
    folder.mkdir()
    for number, (text, answer) in enumerate(cases):
        (folder / f"{number}.in").write_text(f"{text}\n")
        (folder / f"{number}.ans").write_text(f"{answer}\n")
    return folder


def search_data(scratch: Path) -> None:
    judge("sliding-puzzle", CORPUS / "korf100")
    for engine in ("auto", "a-star", "beam"):
        judge("time-windows", CORPUS / "time-windows", engine)
    for engine in ("auto", "table", "bitset-bfs"):
        judge("swap-game", CORPUS / "cses-swap-game", engine)

    jams = [line.split() for line in (CORPUS / "rush-hour" / "puzzles.txt").read_text().splitlines()]
    folder = as_cases(scratch / "jams", [(board, int(moves)) for moves, board, _ in jams])
    for engine in ("hash-bfs", "a-star"):
        judge("rush-hour", folder, engine)
    wrong = [board for _, board, states in jams if sum(row[1] for row in census("rush-hour", board)) != int(states)]
    check("reachable Rush Hour states", not wrong, wrong)

    for rows, cols in ((2, 3), (3, 3), (2, 5), (3, 4)):
        goal = "".join(f"{tile % (rows * cols)}{' ' if tile % cols else chr(10)}" for tile in range(1, rows * cols + 1))
        check(f"{rows} x {cols} census", census("sliding-puzzle", goal) == table(f"sliding-{rows}x{cols}"))
    check("cube census", census("pocket-cube", "\n") == table("cube-2x2x2-half-turn"))
    for count, diameter in table("pancake-diameters")[: 12 if "--full" in sys.argv else 10]:
        found = census("pancake", f"{count}\n{' '.join(map(str, range(1, count + 1)))}\n")
        published = [row[1:] for row in table("pancake-distances") if row[0] == count]
        check(f"{count} pancakes", len(found) == diameter + 1 and published in ([], found), found)


def shaped_data(scratch: Path) -> None:
    towers = [(f"{discs}{' 1' * discs}", moves) for discs, moves in table("hanoi-moves") if discs <= 16]
    judge("hanoi", as_cases(scratch / "towers", towers))
    english = "##ooo##\n" * 2 + "ooooooo\nooo.ooo\nooooooo\n" + "##ooo##\n" * 2
    check("peg positions", census("peg-solitaire", english) == table("peg-positions"))
    check("peg classes", census("peg-solitaire", english, "--classes") == table("peg-classes"))
    judge("peg-solitaire", as_cases(scratch / "pegs", [(english.strip(), 81_723_294_080_159_936)]))


def census_on_disk(scratch: Path) -> None:
    goal = " ".join(str(tile % 16) for tile in range(1, 17))
    depth, memory = (28, "256M") if "--full" in sys.argv else (23, "16M")
    ran = run("census", "sliding-puzzle", "--depth", depth, "--work", scratch / "fifteen", "--memory-limit", memory, "--stats", text=goal)
    found = [list(map(int, line.split())) for line in ran.stdout.splitlines()]
    check("the 15-puzzle on disk", found == table("sliding-4x4")[: depth + 1] and "spilled to disk" in ran.stderr, ran)


def dp_data(scratch: Path) -> None:
    for engine in ("auto", "matching", "profile-dp", "row-dp"):
        judge("no-cheating", CORPUS / "gcj-no-cheating", engine)
    for name in ("counting-tilings", "hamiltonian-flights", "elevator-rides"):
        for engine in json.loads(run("list", name, "--json").stdout)["engines"]:
            judge(name, CORPUS / f"cses-{name}", engine)
    optima = [line.split() for line in (CORPUS / "tsplib" / "optima.tsv").read_text().splitlines()[1:]]
    judge("salesman", as_cases(scratch / "tours", [((CORPUS / "tsplib" / row[0]).read_text(), row[2]) for row in optima]))
    kings = as_cases(scratch / "kings", [(f"{side} {side}", count) for side, count in table("kings")[1:]])
    for engine in ("row-dp", "sparse-dp"):
        judge("kings", kings, engine)
    floors = [(f"{side} {side}", count % 1_000_000_007) for side, count in table("domino-tilings")[1:]]
    judge("counting-tilings", as_cases(scratch / "floors", floors))


def connected_data(scratch: Path) -> None:
    def square(side: int) -> str:
        return f"{side} {side}" + f"\n{'.' * side}" * side

    halves = table("grid-cycles")[: 10 if "--full" in sys.argv else 9]
    judge("grid-cycles", as_cases(scratch / "cycles", [(square(2 * half), count) for half, count in halves]))
    judge("grid-paths", as_cases(scratch / "paths", [(square(side), count) for side, count in table("grid-paths")]))


def game_data() -> None:
    for name in ("L3_R1", "L2_R1", "L2_R2", "L1_R1"):
        text = (CORPUS / "connect-four" / f"Test_{name}").read_text()
        check(f"Connect Four {name}", run("solve", "connect-four", text=text).stdout.split() == text.split()[1::2])
    for rows, positions in ((4, 3_945_711), (5, 69_763_700))[: 2 if "--full" in sys.argv else 1]:
        board = ("connect-four", "--param", "columns=5", "--param", f"rows={rows}")
        counted = json.loads(run("census", *board, "--json", text="-").stdout)["states"]
        check(f"Connect Four on 5 x {rows}", (counted, run("solve", *board, text="-").stdout) == (positions, "0\n"), counted)
    judge("removal-game", CORPUS / "cses-removal-game")
    heaps, values = zip(*table("kayles"))
    for engine in ("grundy", "periodic"):
        ran = run("solve", "octal-game", "--engine", engine, text=f"0.77\n{len(heaps)}\n{' '.join(map(str, heaps))}\n")
        check(f"Kayles by {engine}", ran.stdout.split()[:-1] == list(map(str, values)), ran)


def kattis_packages() -> None:
    programs = {
        "different": "awk '{ printf \"%.0f\\n\", ($1 > $2 ? $1 - $2 : $2 - $1) }'",
        "oddecho": "awk 'NR % 2 == 0'",
        "hello": "echo Hello World!",
    }
    for name, program in programs.items():
        package = CORPUS / "kattis-layout" / name
        verdicts = [json.loads(line)["verdict"] for line in run("batch", package, "--exec", program, "--json").stdout.splitlines()]
        check(f"the package {name}", verdicts == ["AC"] * len(list(package.rglob("*.in"))), verdicts)
        check(f"a wrong program on {name}", run("batch", package, "--exec", "cat").returncode == 1)


def main() -> int:
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["STATEWALK_CACHE"] = scratch
        samples_and_cases()
        search_data(Path(scratch))
        shaped_data(Path(scratch))
        census_on_disk(Path(scratch))
        dp_data(Path(scratch))
        connected_data(Path(scratch))
        game_data()
        kattis_packages()
    print(f"{sum(results)} passed, {results.count(False)} failed")
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
