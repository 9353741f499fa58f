"""Builds the programs, and times them as whole processes."""

import functools
import json
import os
import subprocess
import time
from pathlib import Path
from typing import NamedTuple

HERE = Path(__file__).resolve().parent
RUNS, ENOUGH_SECONDS = 5, 2


class Timing(NamedTuple):
    seconds: float
    output: str | None
    """`None` if it was stopped at the limit."""

    def __str__(self) -> str:
        return ("over " if self.output is None else "") + shown(self.seconds)


def rounded(value: float) -> str:
    """To two digits, which is more than a shared machine repeats."""
    return f"{float(f'{value:.2g}'):,g}"


def shown(seconds: float) -> str:
    return f"{rounded(seconds)} s"


@functools.cache
def built(manifest: Path, *flags: str) -> str:
    command = ["cargo", "build", "--release", "--locked", "--quiet", "--message-format", "json-render-diagnostics"]
    messages = subprocess.check_output([*command, *flags, "--manifest-path", manifest], text=True).splitlines()
    return str(next(filter(None, (json.loads(message).get("executable") for message in messages))))


@functools.cache
def gavotte() -> str:
    named = os.environ.get("GAVOTTE")
    return os.path.abspath(named) if named else built(HERE.parents[1] / "Cargo.toml")


def dlx_alone() -> str:
    return built(HERE / "dlx_alone" / "Cargo.toml")


def timed(command: list[str], limit: float) -> Timing:
    """The best of a few runs. Exit code 1 is the command's for no solution."""
    runs: list[Timing] = []
    while len(runs) < RUNS and sum(run.seconds for run in runs) < ENOUGH_SECONDS:
        start = time.perf_counter()
        try:
            ended = subprocess.run(command, capture_output=True, text=True, timeout=limit, check=False)
        except subprocess.TimeoutExpired:
            return Timing(limit, None)
        if ended.returncode not in (0, 1):
            raise RuntimeError(f"{command} failed: {ended.stderr}")
        runs.append(Timing(time.perf_counter() - start, ended.stdout))
    return min(runs, key=lambda run: run.seconds)
