#!/usr/bin/env python3
"""Races the release binary against the yardsticks on the same work, and prints each ratio.

Usage, from the project's root: benches/race.py [ROW...] [--korf DIR] [--connect-four FILE] [--time-windows DIR]
[--seed S] [--binary PATH] [--list]
The Korf rows need DIR: his 100 fifteen-puzzles as NNN.in and NNN.ans, for a goal with the blank last.
The game rows need FILE: Pascal Pons' set Test_L2_R2.
The rows of tours need DIR: inputs of `time-windows` as NAME.in and NAME.ans.
A ROW may be a prefix. Exit status 0: every answer agreed and every target was met.
"""

import argparse
import os
import random
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

BASELINES = Path(__file__).resolve().parent / "baselines"
Command = list[str]


@dataclass
class Work:
    """One job, as arguments for statewalk and as the baseline's command."""

    ours: Command
    baseline: Command
    check: Callable[[str, str], bool] = lambda ours, theirs: ours.split() == theirs.split()
    judges: bool = False  # `batch` compares the answers itself, and its exit status tells
    example: str | None = None  # run this example, built beside the binary, in the binary's place


@dataclass
class Row:
    name: str
    about: str
    make: Callable[["Bench"], Work]
    jobs: int
    time_ratio: float
    memory_ratio: float | None = None
    runs: int = 5
    # Fill our table cache first, by `tables build` or by one run, and take the solving time that the baseline reports.
    warm: Literal["large", "small"] | None = None


@dataclass
class Bench:
    folder: Path
    rng: random.Random
    korf: Path
    connect_four: Path
    time_windows: Path

    def write(self, name: str, rows: Iterable[Iterable[object]], gap: str = " ") -> str:
        path = self.folder / name
        path.parent.mkdir(exist_ok=True)
        path.write_text("".join(gap.join(map(str, row)) + "\n" for row in rows))
        return str(path)

    def yardstick(self, name: str, *flags: str) -> str:
        program = str(self.folder / name)
        source = str(BASELINES / f"{name}.cpp")
        subprocess.run(["g++", "-O3", "-march=native", *flags, source, "-o", program], check=True)
        return program

    def answer(self, inputs: list[str], answers: Iterable[object]) -> list[str]:
        """Writes each input's expected answer beside it, so that `batch` judges it."""
        names = [str(Path(path).with_suffix(".ans")) for path in inputs]
        for name, answer in zip(names, answers, strict=True):
            Path(name).write_text(f"{answer}\n")
        return names


def with_input(program: str, path: str) -> Command:
    return ["sh", "-c", 'exec "$0" < "$1"', program, path]


def output_of(command: Command) -> list[str]:
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout.split()


def in_rows(tiles: list[int], width: int) -> list[list[int]]:
    return [tiles[at : at + width] for at in range(0, len(tiles), width)]


def eight_hard(bench: Bench) -> Work:
    board = bench.write("hard.in", in_rows([8, 6, 7, 2, 5, 4, 3, 0, 1], 3))
    census = bench.yardstick("slide_census", "-DROWS=3", "-DCOLS=3")
    ours = ["solve", "eight-puzzle", board, "--engine", "bitset-bfs"]
    return Work(ours, [census], lambda ours, theirs: ours.split() == [theirs.split()[-2]])


def eight_batch(bench: Bench) -> Work:
    goal = (1, 2, 3, 4, 5, 6, 7, 8, 0)
    distance, queue = {goal: 0}, [goal]
    for board in queue:
        blank = board.index(0)
        for cell in range(9):
            if abs(cell // 3 - blank // 3) + abs(cell % 3 - blank % 3) == 1:
                tiles = list(board)
                tiles[blank], tiles[cell] = tiles[cell], 0
                if (moved := tuple(tiles)) not in distance:
                    distance[moved] = distance[board] + 1
                    queue.append(moved)
    boards = [bench.rng.sample(range(9), 9) for _ in range(10_000)]
    inputs = [bench.write(f"cases/{i}.in", in_rows(board, 3)) for i, board in enumerate(boards)]
    answers = bench.answer(inputs, (distance.get(tuple(board), -1) for board in boards))
    return Work(["batch", "eight-puzzle", str(bench.folder / "cases")], ["cat", *inputs, *answers], judges=True)


def stacking_cases(bench: Bench, count: int) -> tuple[str, list[str], list[str]]:
    rng, inputs = bench.rng, []
    for i in range(count):
        side, pieces = rng.randint(4, 12), rng.randint(4, 10)
        board = [rng.choices((0, 1, 2), (5, 3, 1), k=side) for _ in range(side)]
        cells = rng.sample(range(side * side), pieces)
        starts = [[cell // side + 1, cell % side + 1, rng.randint(1, 4)] for cell in cells]
        inputs.append(bench.write(f"cases/{i}.in", [[side, pieces], *board, *starts]))
    program = bench.yardstick("stacking_game")
    return program, inputs, bench.answer(inputs, output_of([program, *inputs]))


def stacking(bench: Bench) -> Work:
    program, inputs, answers = stacking_cases(bench, 10_000)
    bench.write("baseline.sh", [[program, *inputs], ["cat", *answers]])
    ours = ["batch", "stacking-game", str(bench.folder / "cases")]
    return Work(ours, ["sh", str(bench.folder / "baseline.sh")], judges=True)


def exec_loop(bench: Bench) -> Work:
    program, _, _ = stacking_cases(bench, 1_000)
    cases = str(bench.folder / "cases")
    loop = 'for f in "$1"/*.in; do "$0" /dev/stdin < "$f" | cmp - "${f%.in}.ans" || exit 1; done'
    ours = ["batch", "stacking-game", cases, "--exec", f"{program} /dev/stdin"]
    return Work(ours, ["sh", "-c", loop, program, cases], judges=True)


def seating(rooms: int, side: int, engine: str) -> Callable[[Bench], Work]:
    def make(bench: Bench) -> Work:
        lines = [str(rooms)]
        for _ in range(rooms):
            broken = bench.rng.uniform(0, 0.3)
            lines.append(f"{side} {side}")
            lines += ["".join(bench.rng.choices("x.", (broken, 1 - broken), k=side)) for _ in range(side)]
        path = bench.write("rooms.in", lines, gap="")
        baseline = with_input(bench.yardstick("seating_profile"), path)
        return Work(["solve", "exam-seating", path, "--engine", engine], baseline)

    return make


def census(rows: int, cols: int) -> Callable[[Bench], Work]:
    def make(bench: Bench) -> Work:
        goal = bench.write("goal.in", in_rows([*range(1, rows * cols), 0], cols))
        baseline = [bench.yardstick("slide_census", f"-DROWS={rows}", f"-DCOLS={cols}")]
        return Work(["census", "sliding-puzzle", goal], baseline)

    return make


def judged(problem: str, yardstick: str, folder: Path, bench: Bench) -> Work:
    cases = bench.folder / "cases"
    cases.mkdir()
    for path in [*folder.glob("*.in"), *folder.glob("*.ans")]:
        shutil.copyfile(path, cases / path.name)
    baseline = [bench.yardstick(yardstick), *map(str, sorted(cases.glob("*.in")))]
    return Work(["batch", problem, str(cases)], baseline, judges=True)


def korf100(bench: Bench) -> Work:
    return judged("sliding-puzzle", "fifteen_pdb", bench.korf, bench)


def time_windows(bench: Bench) -> Work:
    return judged("time-windows", "time_windows", bench.time_windows, bench)


def salesman(bench: Bench) -> Work:
    cities = range(23)
    roads = [[0 if a == b else bench.rng.randint(1, 1_000_000) for b in cities] for a in cities]
    path = bench.write("roads.in", [[len(cities)], *roads])
    return Work(["solve", "salesman", path, "--engine", "subset-dp"], with_input(bench.yardstick("held_karp"), path))


def plain_slide(bench: Bench) -> Work:
    goal = bench.write("goal.in", in_rows([*range(1, 12), 0], 4))
    baseline = [bench.yardstick("slide_census", "-DROWS=3", "-DCOLS=4")]
    return Work(["census", "plain-slide", goal], baseline, example="plain_slide")


def hanoi(bench: Bench) -> Work:
    tower = bench.write("tower.in", [[14], [4] * 14])
    return Work(["census", "hanoi", tower], [bench.yardstick("hanoi_census", "-DDISCS=14")])


def pegs(bench: Bench) -> Work:
    board = bench.write("board.in", ["##ooo##"] * 2 + ["ooooooo", "ooo.ooo", "ooooooo"] + ["##ooo##"] * 2, gap="")
    return Work(["census", "peg-solitaire", board, "--classes"], [bench.yardstick("peg_census")])


def piped(problem: str, yardstick: str, path: str, bench: Bench, *flags: str) -> Work:
    return Work(["solve", problem, path, *flags], with_input(bench.yardstick(yardstick), path))


def cart(bench: Bench) -> Work:
    field = ["".join(bench.rng.choices("123456789", k=700)) for _ in range(700)]
    return piped("cart", "cart_dijkstra", bench.write("field.in", ["700 700 4 10", *field], gap=""), bench)


def cycles(bench: Bench) -> Work:
    grid = [["."] * 16 for _ in range(16)]
    row, col = 2 * bench.rng.randint(2, 5), 2 * bench.rng.randint(2, 5)
    grid[row][col : col + 2] = grid[row + 1][col : col + 2] = "**"
    path = bench.write("grid.in", ["16 16", *grid], gap="")
    return piped("grid-cycles", "grid_cycles", path, bench, "--param", "modulus=1000000007")


def grouping(bench: Bench) -> Work:
    people = range(20)
    score = {(a, b): bench.rng.randint(-(10**9), 10**9) for a in people for b in range(a)}
    matrix = [[score.get((max(a, b), min(a, b)), 0) for b in people] for a in people]
    return piped("grouping", "grouping", bench.write("pairs.in", [[len(people)], *matrix]), bench)


def burnt(bench: Bench) -> Work:
    stack = bench.write("stack.in", [[8], range(1, 9)])
    return Work(["census", "burnt-pancake", stack], [bench.yardstick("burnt_census", "-DPANCAKES=8")])


def sokoban(bench: Bench) -> Work:
    rooms = ["#.  #  .#", "# $   $ #", "#  #$   #", "# $ @ # #", "#   $   #", "#.  .  .#"]
    level = bench.write("level.in", ["#" * 9, *rooms, "#" * 9], gap="")
    return Work(["census", "sokoban", level], with_input(bench.yardstick("sokoban_census"), level))


def bowls(bench: Bench) -> Work:
    path = bench.write("bowls.in", [[500], bench.rng.choices((1, 2, 3), (1, 1, 20), k=500)])
    work = piped("bowls", "bowls", path, bench)
    work.check = lambda ours, theirs: abs(float(ours) - float(theirs)) < 1e-6
    return work


def assignment(bench: Bench) -> Work:
    costs = [[bench.rng.randint(0, 10**6) for _ in range(20)] for _ in range(20)]
    path = bench.write("costs.in", [[20], *costs])
    baseline = with_input(bench.yardstick("assignment"), path)
    return Work(["solve", "assignment", path, "--engine", "subset-dp"], baseline, example="assignment")


def connect_four(bench: Bench) -> Work:
    games = [line.split()[:1] for line in bench.connect_four.read_text().splitlines()]
    return piped("connect-four", "connect_four", bench.write("games.in", games), bench)


ROWS = [
    Row("core-eight", "the 31-move 8-puzzle by bitset BFS", eight_hard, 1, 1.0, runs=25),
    Row("core-seating", "10,000 rooms of 10 x 10 by row DP", seating(10_000, 10, "row-dp"), 1, 1.0),
    Row("core-stacking-1", "judge 10,000 stacking games", stacking, 1, 1.0),
    Row("core-stacking-2", "judge 10,000 stacking games", stacking, 2, 0.6),
    Row("search-eight-batch", "judge 10,000 8-puzzles, against only reading the files", eight_batch, 2, 1.0),
    Row("search-census-2x5", "1,814,400 states", census(2, 5), 1, 1.0),
    Row("search-census-3x4", "239,500,800 states", census(3, 4), 2, 0.4, 0.25, runs=1),
    Row("search-korf-cold", "Korf's 100, tables built in the run", korf100, 1, 1.0, runs=2),
    Row("search-korf-warm", "Korf's 100, table building left out on both sides", korf100, 2, 0.3, runs=3, warm="large"),
    Row("search-korf-even", "the same from the small tables, as the baseline has", korf100, 1, 1.0, runs=3, warm="small"),
    Row("dp-seating-wide", "10 rooms of 18 x 18 by profile DP", seating(10, 18, "profile-dp"), 1, 1.0),
    Row("dp-salesman-1", "23 cities by subset DP", salesman, 1, 1.0, 0.6, runs=3),
    Row("dp-salesman-2", "23 cities by subset DP", salesman, 2, 0.6, 0.6, runs=3),
    Row("dp-assignment", "20 jobs by subset DP", assignment, 1, 1.0, runs=25),
    Row("judge-exec", "judge a program on 1,000 cases, against a shell loop", exec_loop, 2, 0.5, runs=3),
    Row("draft-slide", "the 3 x 4 census from plain rules", plain_slide, 1, 1.0, 0.4, runs=1),
    Row("draft-hanoi-1", "268,435,456 positions of 14 discs, likewise", hanoi, 1, 1.0, 0.5, runs=2),
    Row("draft-hanoi-2", "the same", hanoi, 2, 0.55, 0.5, runs=2),
    Row("draft-pegs", "23,475,688 classes of peg solitaire, likewise", pegs, 1, 1.0, 0.5, runs=2),
    Row("draft-cart", "a weighted search on 700 x 700, likewise", cart, 1, 1.5),
    Row("draft-burnt", "10,321,920 stacks of burnt pancakes in a Vec, likewise", burnt, 1, 3.0, 1.0, runs=2),
    Row("draft-sokoban", "19,440,449 positions with the boxes in a BTreeSet, likewise", sokoban, 1, 1.5, 0.25, runs=2),
    Row("best-windows-1", "published tours with time windows", time_windows, 1, 1.0, runs=3),
    Row("best-windows-2", "the same", time_windows, 2, 0.6, runs=3),
    Row("best-bowls", "an expectation over 20 million states, by memoised recursion", bowls, 1, 1.2, 1.2, runs=2),
    Row("links-cycles-1", "the cycles through a 16 x 16 grid with a hole", cycles, 1, 0.3, runs=2),
    Row("links-cycles-2", "the same", cycles, 2, 0.17, runs=2),
    Row("links-grouping", "the best split of 20 people", grouping, 1, 0.6, runs=3),
    Row("game-connect-1", "1,000 middle games of Connect Four", connect_four, 1, 1.0, runs=2),
    Row("game-connect-2", "the same", connect_four, 2, 0.6, runs=2),
]


@dataclass
class Run:
    seconds: float
    megabytes: float  # Linux reports at least this script's own peak, about 50 MB
    output: str
    errors: str


def measure(command: Command, cache: Path) -> Run:
    with tempfile.TemporaryFile("w+") as out, tempfile.TemporaryFile("w+") as err:
        env = os.environ | {"STATEWALK_CACHE": str(cache)}
        start = time.perf_counter()
        child = subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=out, stderr=err, env=env)
        _, status, usage = os.wait4(child.pid, 0)
        seconds = time.perf_counter() - start
        child.returncode = os.waitstatus_to_exitcode(status)
        out.seek(0)
        err.seek(0)
        if child.returncode:
            raise RuntimeError(f"exit status {child.returncode}: {' '.join(err.read()[-200:].split())}")
        return Run(seconds, usage.ru_maxrss / 1024, out.read(), err.read())


def notices_a_wrong_answer(command: Command, bench: Bench, cache: Path) -> bool:
    bench.rng.choice(sorted((bench.folder / "cases").glob("*.ans"))).write_text("987654\n")
    env = os.environ | {"STATEWALK_CACHE": str(cache)}
    return subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, env=env).returncode == 1


def race(row: Row, binary: str, bench: Bench) -> bool:
    work, cache = row.make(bench), bench.folder / "cache"
    program = str(Path(binary).parent / "examples" / work.example) if work.example else binary
    command = [program, *work.ours, "--jobs", str(row.jobs)]
    if row.warm == "small":
        measure(command, cache)
    if row.warm == "large":
        measure([binary, "tables", "build", work.ours[1], str(min(Path(work.ours[2]).glob("*.in")))], cache)
    pairs = []
    for _ in range(row.runs):
        if not row.warm:
            shutil.rmtree(cache, ignore_errors=True)
        pairs.append((measure(command, cache), measure(work.baseline, cache)))
    if work.judges:
        if not notices_a_wrong_answer(command, bench, cache):
            raise RuntimeError("a wrong expected answer went unnoticed")
    elif not all(work.check(ours.output, theirs.output) for ours, theirs in pairs):
        raise RuntimeError("the answers differ")
    if row.warm:
        for _, run in pairs:
            run.seconds = float(run.errors)
    ours, theirs = (min(side, key=lambda run: run.seconds) for side in zip(*pairs))
    ratio, memory = ours.seconds / theirs.seconds, ours.megabytes / theirs.megabytes
    met = ratio <= row.time_ratio and (row.memory_ratio is None or memory <= row.memory_ratio)
    line = f"{row.name}: {ours.seconds:.3f} s / {theirs.seconds:.3f} s = {ratio:.2f} (target {row.time_ratio})"
    if row.memory_ratio:
        line += f", {ours.megabytes:.0f} MB / {theirs.megabytes:.0f} MB = {memory:.2f} (target {row.memory_ratio})"
    print(line, "met" if met else "MISSED", flush=True)
    return met


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rows", nargs="*", default=[""])
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--binary", default="target/release/statewalk")
    parser.add_argument("--korf", type=Path)
    parser.add_argument("--connect-four", type=Path)
    parser.add_argument("--time-windows", type=Path)
    parser.add_argument("--list", action="store_true")
    args = parser.parse_args()
    rows = [row for row in ROWS if row.name.startswith(tuple(args.rows))]
    if not rows:
        parser.error("no such row; --list names them")
    outside_data = [
        (korf100, args.korf, "--korf DIR"),
        (connect_four, args.connect_four, "--connect-four FILE"),
        (time_windows, args.time_windows, "--time-windows DIR"),
    ]
    lacking = {make: option for make, path, option in outside_data if not path}
    all_met = True
    for row in rows:
        if args.list:
            memory = f", memory {row.memory_ratio}" if row.memory_ratio else ""
            print(f"{row.name:20} {row.jobs} thread(s), time {row.time_ratio}{memory}: {row.about}")
            continue
        if row.make in lacking:
            print(f"{row.name}: skipped, it needs {lacking[row.make]}")
            continue
        with tempfile.TemporaryDirectory() as folder:
            bench = Bench(Path(folder), random.Random(args.seed), args.korf, args.connect_four, args.time_windows)
            try:
                all_met &= race(row, args.binary, bench)
            except (RuntimeError, OSError) as error:
                print(f"{row.name}: FAILED, {error}", flush=True)
                all_met = False
    return 0 if all_met else 1


if __name__ == "__main__":
    sys.exit(main())
