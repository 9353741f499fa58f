"""Prints the tables of docs/performance.md, and fails if two solvers disagree."""

import argparse
import contextlib
import json
import subprocess
import tempfile
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from statistics import geometric_mean
from typing import TypeVar

import peers
import suites
from matrix import Matrix
from timing import HERE, RUNS, Timing, dlx_alone, gavotte, rounded, timed

Entry = TypeVar("Entry")
FILE = "problem.dlx"


def row(*cells: object) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def heading(first: str, *others: str) -> None:
    row(first, *others)
    print("|---|" + "--:|" * len(others))


def agree(name: str, *answers: object) -> None:
    if len(set(answers)) > 1:
        raise SystemExit(f"{name}: the answers differ: {answers}")


def ratio(theirs: Timing, ours: Timing) -> str:
    if theirs.output is None and ours.output is None:
        return ""
    bound = "over " if theirs.output is None else "under " if ours.output is None else ""
    return f"{bound}{rounded(theirs.seconds / ours.seconds)}×"


def summarise(what: str, ratios: list[float]) -> None:
    if ratios:
        mean, least = rounded(geometric_mean(ratios)), rounded(min(ratios))
        print(f"\n{what}: {mean}× in the geometric mean, and {least}× at the least.")


class Tables:
    def __init__(self, only: str, limit: float) -> None:
        self.only, self.limit = only, limit

    def chosen(self, entries: Mapping[str, Entry]) -> Iterator[tuple[str, Entry]]:
        return (entry for entry in entries.items() if self.only.lower() in entry[0].lower())

    def saved(self, suite: suites.Suite) -> Iterator[tuple[str, Matrix]]:
        for name, make in self.chosen(suite):
            matrix = make()
            Path(FILE).write_text(matrix.to_dlx())
            yield name, matrix

    def ours(self, words: str, threads: int = 1) -> Timing:
        return timed([gavotte(), *words.split(), FILE, "--threads", str(threads)], self.limit)

    def counting(self) -> None:
        heading("Problem", "Solutions", "`dlx` crate", "`bits`", "`auto`", "`auto` against the crate")
        ratios: dict[str, list[float]] = {"bits": [], "auto": []}
        for name, _ in self.saved(suites.COUNTING):
            crate = timed([dlx_alone(), FILE], self.limit)
            ours = {engine: self.ours(f"count --engine {engine}") for engine in ratios}
            counts = [int(timing.output) for timing in (crate, *ours.values()) if timing.output]
            agree(name, *counts)
            row(name, f"{counts[0]:,}" if counts else "", crate, *ours.values(), ratio(crate, ours["auto"]))
            for engine, timing in ours.items():
                ratios[engine].append(crate.seconds / timing.seconds)
        for engine, own in ratios.items():
            summarise(f"`{engine}` against the crate", own)

    def long(self) -> None:
        heading("Problem", "`count`", "On two threads", "`--by-option`", "1,000 draws")
        for name, _ in self.saved(suites.LONG):
            others = map(self.ours, ("count --by-option", "solve --random --limit 1000 --seed 1"))
            row(name, self.ours("count"), self.ours("count", threads=2), *others)

    def classes(self) -> None:
        heading("Problem", "Classes", "`count`", "`count --distinct`", "On two threads", "`solve --distinct --all`")
        for name, _ in self.saved(suites.CLASSES):
            counts = [self.ours("count --distinct", threads) for threads in (1, 2)]
            listing = self.ours("solve --distinct --all --output json")
            classes = [int(timing.output) for timing in counts if timing.output]
            agree(name, *classes, *([listing.output.count('"orbit"')] if listing.output else []))
            row(name, f"{classes[0]:,}" if classes else "", self.ours("count"), *counts, listing)

    def race(self, suite: suites.Suite, *, is_solvable: bool) -> None:
        heading("Problem", "Gavotte", "Best other", "Which", "Gavotte against it")
        ratios = []
        for name, matrix in self.saved(suite):
            ours, best, winner = self.ours("solve --output json"), Timing(self.limit, None), ""
            answers = [] if ours.output is None else [answer_in(ours.output)]
            for peer in peers.suited_to(matrix):
                # Only the best counts, so each has as long as the best so far.
                if (result := peers.run(peer, matrix, best.seconds)) and result[0] < best.seconds:
                    best, winner = Timing(result[0], ""), peer
                    answers.append(result[1])
            agree(name, *answers)
            agree(name, is_solvable, *(answer is not None for answer in answers))
            row(name, ours, best, winner, ratio(best, ours))
            ratios.append(best.seconds / ours.seconds)
        summarise("Against the best other", ratios)

    def tasks(self) -> None:
        heading("Task", "Time")
        for name, (preparation, command) in self.chosen(suites.TASKS):
            if preparation:
                Path("input").write_bytes(subprocess.check_output([gavotte(), *preparation.split()]))
            row(name, timed([gavotte(), *command.split()], max(self.limit, 120)))

    def page(self) -> None:
        """Each side's own time for the search, which leaves out starting and reading: the best of some runs."""
        heading("Problem", "The command", "The page, at first", "Against the command", "Again", "Against the command")
        for name, file in self.chosen(suites.PAGE):
            path = str(HERE.parents[1] / file)
            command = [gavotte(), "count", path, "--threads", "1", "--output", "json"]
            driver = ["node", str(HERE / "page.mjs"), str(HERE.parents[1] / "web/dist"), path, "2"]
            ours, first, again = [], [], []
            for _ in range(RUNS):
                ours += timings_in(subprocess.check_output(command, text=True))
                cold, warm = timings_in(subprocess.check_output(driver, text=True))
                first.append(cold)
                again.append(warm)
            agree(name, *(timing.output for timing in ours + first + again))
            row(name, min(ours), min(first), ratio(min(first), min(ours)), min(again), ratio(min(again), min(ours)))


def timings_in(output: str) -> list[Timing]:
    return [Timing(count["seconds"], count["solutions"]) for count in map(json.loads, output.splitlines())]


def answer_in(output: str) -> peers.Answer:
    first = json.loads(output.splitlines()[0])
    return int(first.get("cost", 0)) if "options" in first else None


TABLES: dict[str, Callable[[Tables], None]] = {
    "counting": Tables.counting,
    "long": Tables.long,
    "classes": Tables.classes,
    "finding": lambda tables: tables.race(suites.FINDING, is_solvable=True),
    "refuting": lambda tables: tables.race(suites.REFUTING, is_solvable=False),
    "cheapest": lambda tables: tables.race(suites.CHEAPEST, is_solvable=True),
    "tasks": Tables.tasks,
    "page": Tables.page,
}


def main() -> None:
    parser = argparse.ArgumentParser(prog="python3 benches/measure", description=__doc__)
    parser.add_argument("tables", nargs="+", choices=list(TABLES))
    parser.add_argument("--only", default="", metavar="WORDS", help="the rows whose names have these words")
    parser.add_argument("--limit", type=float, default=30, metavar="SECONDS", help="for each solver (default: 30)")
    arguments = parser.parse_args()
    gavotte()
    with tempfile.TemporaryDirectory() as scratch, contextlib.chdir(scratch):
        for name in arguments.tables:
            TABLES[name](Tables(arguments.only, arguments.limit))
            print()


if __name__ == "__main__":
    main()
