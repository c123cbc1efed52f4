"""Whole-process timing, in pairs."""

from __future__ import annotations

import subprocess
import sys
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from statistics import median
from typing import NamedTuple

WORK = Path("build/bench")
PUZZLEPROOF = Path(sys.executable).with_name("puzzleproof")


class Job(NamedTuple):
    command: Sequence[str | Path]
    stdin: Path = Path("/dev/null")


class Measured(NamedTuple):
    seconds: float
    megabytes: float
    output: bytes


class Pair(NamedTuple):
    ratio: float
    ours: Measured
    theirs: Measured


@cache
def compiled(source: str, *flags: str) -> Path:
    WORK.mkdir(parents=True, exist_ok=True)
    program = WORK / "".join((source, *flags))
    path = Path(__file__).with_name("baselines") / f"{source}.cpp"
    subprocess.run(["g++", "-O2", "-std=c++17", *flags, "-o", program, path], check=True)
    return program


def measure(job: Job) -> Measured:
    output = WORK / "output.txt"
    command = [compiled("measure"), *job.command]
    with job.stdin.open("rb") as given, output.open("wb") as written:
        done = subprocess.run(command, stdin=given, stdout=written, stderr=subprocess.PIPE)
    if done.returncode:
        sys.exit(f"{job.command} failed:\n{done.stderr.decode()}")
    seconds, kilobytes = map(float, done.stderr.split()[-2:])
    return Measured(seconds, kilobytes / 1024, output.read_bytes())


def paired(ours: Job, theirs: Job, runs: int, same_output: bool = True) -> Pair:
    """Alternate the two, and take the median of the ratios, so that drift affects both alike."""
    pairs = [(measure(ours), measure(theirs)) for _ in range(runs)]
    if same_output and any(a.output != b.output for a, b in pairs):
        sys.exit(f"the outputs of {ours.command} and {theirs.command} differ")
    sides = (
        Measured(median(m.seconds for m in side), max(m.megabytes for m in side), side[0].output)
        for side in zip(*pairs, strict=True)
    )
    return Pair(median(a.seconds / b.seconds for a, b in pairs), *sides)
