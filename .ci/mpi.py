#!/usr/bin/env python3
"""Takes censuses on several ranks of Open MPI, with faults and kills, and across two network namespaces.

Usage: mpi.py BINARY [--large], where BINARY is the example `clustered`. With --large it is statewalk itself, built with the
feature `mpi`, and the work is the 15-puzzle to distance 24, 13 discs of Hanoi, the English pegs and twenty kills.
The namespaces need root.
"""

import json
import os
import random
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from pathlib import Path

BINARY = str(Path(sys.argv[1]).resolve())
IS_LARGE = "--large" in sys.argv
MPIRUN = ["mpirun", "--allow-run-as-root", "--oversubscribe", "--bind-to", "none", "--mca", "pml", "ob1"]
# A rank that waits gives its core to the others, and a job that has failed is ended without a pause.
MPIRUN += ["--mca", "mpi_yield_when_idle", "1", "--mca", "odls_base_sigkill_timeout", "0"]
ONE_NODE = ["--mca", "oob_tcp_if_include", "lo", "--mca", "btl", "self,vader"]
results: list[bool] = []

Ran = subprocess.CompletedProcess[str]


@dataclass(frozen=True)
class Job:
    problem: str
    text: str
    flags: tuple[str, ...] = ()

    def words(self, *more: str) -> list[str]:
        path = Path(f"{self.problem}-{abs(hash(self.text))}.in")
        path.write_text(self.text)
        return [BINARY, "census", self.problem, str(path), *self.flags, *more]

    def shared(self, *more: str) -> list[str]:
        return self.words("--work", "work", "--on", "mpi", *more)


HANOI = Job("hanoi", "13\n" + "1 " * 13 if IS_LARGE else "11\n" + "1 " * 11)
ENGLISH_PEGS = "##ooo##\n" * 2 + "ooooooo\nooo.ooo\nooooooo\n" + "##ooo##\n" * 2
PEGS = Job("peg-solitaire", ENGLISH_PEGS, ("--classes",) if IS_LARGE else ("--classes", "--depth", "10"))
FIFTEEN = Job("sliding-puzzle", " ".join(map(str, [*range(1, 16), 0])), ("--depth", "24"))
# Its layers are the widest, so that it spills, and all ranks have a part in it.
WIDE = FIFTEEN if IS_LARGE else Job("numbers", "0")


def check(what: str, passed: bool, details: object = "") -> None:
    results.append(passed)
    if not passed:
        print(f"FAILED: {what}\n{details}", flush=True)


def run(words: list[str], text: str = "") -> Ran:
    return subprocess.run(words, input=text, capture_output=True, text=True, timeout=600 if IS_LARGE else 100)


def on_ranks(ranks: int, words: list[str]) -> list[str]:
    return [*MPIRUN, *ONE_NODE, "-n", str(ranks), *words]


@cache
def counts_of(job: Job) -> str:
    """By one process, in memory."""
    return run(job.words()).stdout


def begin_again() -> None:
    shutil.rmtree("work", ignore_errors=True)


def check_counts(what: str, job: Job, ran: Ran) -> None:
    check(what, ran.returncode == 0 and ran.stdout == counts_of(job) != "", ran)


def check_failure(what: str, ran: Ran, code: int, cause: str) -> None:
    check(what, ran.returncode == code and ran.stderr.count("error: ") == 1 and cause in ran.stderr, ran)


def counts() -> None:
    for job in (WIDE, HANOI, PEGS):
        for ranks in (1, 2, 3, 5) if IS_LARGE or job == WIDE else (3,):
            begin_again()
            words = job.shared("--memory-limit", "64M" if IS_LARGE else "8M", "--jobs", "2" if ranks == 2 else "1")
            check_counts(f"{job.problem} on {ranks} ranks", job, run(on_ranks(ranks, words)))


def hand_overs() -> None:
    begin_again()
    job = Job(PEGS.problem, PEGS.text)
    run(job.words("--work", "work", "--depth", "7"))
    from_input = [BINARY, "census", job.problem, "--work", "work", "--on", "mpi", "--depth", "9"]
    together = run(on_ranks(8, from_input), job.text)
    alone = run(job.words("--work", "work", "--depth", "10"))
    check("eight ranks go on from one", together.stderr == "resuming: work holds the census up to distance 7\n", together)
    check("one goes on from eight ranks", "up to distance 9" in alone.stderr, alone)
    check_counts("the counts after both", Job(job.problem, job.text, ("--depth", "10")), alone)


def shares() -> None:
    begin_again()
    limit = 32 << 20 if IS_LARGE else 16 << 20
    ranks = json.loads(run(on_ranks(4, WIDE.shared("--json", "--memory-limit", f"{limit >> 20}M"))).stdout)["ranks"]
    # In a small census, the first layers have fewer files than there are ranks.
    slack = 0.1 if IS_LARGE else 0.5
    for figure in ("sent_bytes", "stored_keys"):
        quarter = sum(rank[figure] for rank in ranks) / 4
        check(f"each of four ranks has a quarter of {figure}", all(abs(rank[figure] / quarter - 1) < slack for rank in ranks), ranks)
    check("each of four ranks holds its memory limit", all(rank["memory_bytes"] <= limit for rank in ranks), ranks)


def kills() -> None:
    """Each run is killed in the first layers that it has not resumed, so that no census ends before its kills do."""
    dice = random.Random(1)
    begin_again()
    for kill in range(20 if IS_LARGE else 3):
        ranks = (2, 5, 3, 4)[kill % 4]
        job = subprocess.Popen(on_ranks(ranks, HANOI.shared()), stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True)
        assert job.stdout
        layers = len(counts_of(HANOI).splitlines())
        last = f"{layers * (kill + 1) // (24 if IS_LARGE else 5)} "
        next(line for line in job.stdout if line.startswith(last))
        time.sleep(dice.uniform(0, 0.02))
        os.kill(int(dice.choice(run(["pgrep", "--parent", str(job.pid)]).stdout.split())), signal.SIGKILL)
        job.communicate(timeout=20)
        check(f"a kill among {ranks} ranks ends the job", job.returncode == 137, job.returncode)
    ran = run(on_ranks(3, HANOI.shared()))
    check("the last run resumes", "resuming" in ran.stderr, ran)
    check_counts("the counts after the kills", HANOI, ran)


def false_models() -> None:
    for job, cause in (
        (Job("numbers", "1"), "does not fit its shape, in the field `0`; the shape must hold every state"),
        (Job("numbers", "2"), "the plugin panicked: a planted panic"),
        (Job("ring", "0"), "the moves are not `Onward`"),
    ):
        begin_again()
        check_failure(cause, run(on_ranks(3, job.shared())), 1, cause)
    begin_again()
    check_failure("other keys on each rank", run(on_ranks(3, Job("numbers", "3").shared())), 2, "different keys")


def refusals() -> None:
    begin_again()
    shutil.copy(BINARY, "other-build")
    with open("other-build", "ab") as other:
        other.write(b"\0")
    first = on_ranks(2, HANOI.shared()) + [":", "-n", "1"]
    for third, cause in (
        (["./other-build", *HANOI.shared()[1:]], "the ranks do not run the same build of the program; that was on rank 2"),
        (Job("hanoi", "2\n1 1").shared(), "the ranks differ: the first is to count the states of hanoi"),
        ([word.replace(".in", ".lost") for word in HANOI.shared()], "cannot read"),
    ):
        check_failure(cause, run(first + third), 2, cause)
    check("no work is begun", not Path("work").exists())
    check_failure("a folder of its own", run(first + HANOI.words("--work", ".", "--on", "mpi")), 2, "all ranks must share one")
    check_failure("too few ranks", run(on_ranks(2, ["env", "SLURM_NTASKS=3", *HANOI.shared()])), 2, "joined 2 of 3 tasks")
    copies = run(on_ranks(3, HANOI.words("--work", "work")))
    check("copies are told of --on mpi", copies.stderr.count("3 copies were started") == 1, copies)
    check_counts("copies do no harm", HANOI, run(on_ranks(2, HANOI.shared())))


@contextmanager
def two_nodes() -> Iterator[list[str]]:
    """Gives an `mpirun` for two ranks on each of two hosts, which share only the work folder and a link."""
    first, second = (f"statewalk-{os.getpid()}-{number}" for number in (1, 2))
    try:
        for space in (first, second):
            subprocess.run(["ip", "netns", "add", space], check=True)
        subprocess.run(["ip", "-n", first, "link", "add", "link0", "type", "veth", "peer", "link0", "netns", second], check=True)
        for number, space in enumerate((first, second), 1):
            for words in (["addr", "add", f"10.0.0.{number}/24", "dev", "link0"], ["link", "set", "link0", "up"], ["link", "set", "lo", "up"]):
                subprocess.run(["ip", "-n", space, *words], check=True)
        Path("scratch").mkdir()
        here = Path.cwd()
        agent = here / "agent"
        inside = f'hostname second; mount -t tmpfs -o size=$(cat {here}/room) none {here}/scratch; $*'
        agent.write_text(f'#!/bin/sh\nshift\nexec ip netns exec {second} unshare --uts --mount sh -c "{inside}"\n')
        agent.chmod(0o755)
        links = ["--mca", "btl", "self,tcp", "--mca", "btl_tcp_if_include", "link0", "--mca", "oob_tcp_if_include", "link0"]
        yield ["ip", "netns", "exec", first, *MPIRUN, *links, "--mca", "plm_rsh_agent", str(agent), "--host", "10.0.0.1:2,10.0.0.2:2", "-n", "4"]
    finally:
        for space in (first, second):
            subprocess.run(["ip", "netns", "delete", space], check=False)


def across_nodes() -> None:
    begin_again()
    words = WIDE.shared("--scratch", "scratch", "--jobs", "1", "--memory-limit", "16M" if IS_LARGE else "5M")
    with two_nodes() as mpirun:
        Path("room").write_text("16k")
        check_failure("a full disk on the second node", run(mpirun + words), 3, "stopped at a full disk (cannot write scratch/")
        Path("room").write_text("2g")
        ran = run(mpirun + words)
        check("the run after a full disk resumes", "resuming" in ran.stderr, ran)
        check_counts("the counts on two nodes", WIDE, ran)
        check("the scratch folder is left empty", not any(Path("scratch").iterdir()))


def main() -> int:
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        for part in (counts, hand_overs, shares, kills, refusals, across_nodes, *([] if IS_LARGE else [false_models])):
            part()
    print(f"{results.count(True)} passed, {results.count(False)} failed")
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
