"""Times Gavotte beside `xcover` and `exact_cover`, on one thread, after a warm-up: `python benches/peers.py`."""

import io
import random
import subprocess
import sys
import time
from collections.abc import Callable
from typing import Any

import exact_cover
import numpy
import xcover

import gavotte

Options = list[list[int]]
RUNS = 3
ONCE_IS_ENOUGH = 20  # seconds
SUDOKUS, CLUES = 1000, 28


def pentominoes() -> Options:
    puzzle = gavotte.load(io.StringIO('version = 1\nbox = "6x10"\npieces = "pentominoes"'))
    items, *options = (line.split() for line in puzzle.to_dlx().splitlines())
    return [[items.index(item) for item in option] for option in options]


def sudoku_options(clues: dict[int, int]) -> Options:
    """For each digit that a cell may have: the cell, and the digit in its row, its column and its box."""
    groups = [(cell // 9, 9 + cell % 9, 18 + cell // 27 * 3 + cell % 9 // 3) for cell in range(81)]
    return [
        [cell, *(81 + 9 * group + digit for group in groups[cell])]
        for cell in range(81)
        for digit in ([clues[cell]] if cell in clues else range(9))
    ]


def sudokus() -> list[dict[int, int]]:
    """Random cells of random full grids, so each has at least one solution."""
    dice, empty = random.Random(1), gavotte.Problem(sudoku_options({}))
    grids = (dict(divmod(option, 9) for option in empty.solve(seed=seed) or ()) for seed in range(SUDOKUS))
    return [dict(dice.sample(sorted(grid.items()), CLUES)) for grid in grids]


def as_array(options: Options) -> Any:
    array = numpy.zeros((len(options), 1 + max(map(max, options))), dtype=bool)
    for row, option in enumerate(options):
        array[row, option] = True
    return array


def race(title: str, wanted: object, tasks: dict[str, Callable[[], object]]) -> None:
    """The best of a few runs, taken in turns so that a slow spell of the machine hits all alike."""
    times = dict.fromkeys(tasks, float("inf"))
    for name, task in [*tasks.items()] * RUNS:
        if ONCE_IS_ENOUGH < times[name] < float("inf"):
            continue
        start = time.perf_counter()
        result = task()
        times[name] = min(times[name], time.perf_counter() - start)
        assert result == wanted, (name, result)
    print(title)
    for name, seconds in times.items():
        print(f"  {name:24}{seconds:8.3f} s{seconds / times['gavotte.covers']:8.1f}×")


def import_time(module: str) -> float:
    script = f"import time; start = time.perf_counter(); import {module}; print(time.perf_counter() - start)"
    return min(float(subprocess.check_output([sys.executable, "-c", script])) for _ in range(RUNS))


def main() -> None:
    options, puzzles = pentominoes(), sudokus()
    array = as_array(options)
    next(xcover.covers(options))
    next(xcover.covers_bool(array))

    def solving(solve: Callable[[Options], Any]) -> Callable[[], object]:
        return lambda: {len(solve(sudoku_options(clues))) for clues in puzzles}

    race(
        "List the 6×10 pentominoes",
        9356,
        {
            "gavotte.covers": lambda: len(list(gavotte.covers(options, threads=1))),
            "gavotte.covers_bool": lambda: len(list(gavotte.covers_bool(array, threads=1))),
            "xcover.covers": lambda: len(list(xcover.covers(options))),
            "exact_cover": lambda: len(exact_cover.get_all_solutions(array)),
        },
    )
    race(
        f"Build and solve {SUDOKUS} Sudokus",
        {81},
        {
            "gavotte.covers": solving(lambda own: next(gavotte.covers(own, threads=1))),
            "gavotte.covers_bool": solving(lambda own: next(gavotte.covers_bool(as_array(own), threads=1))),
            "xcover.covers": solving(lambda own: next(xcover.covers(own))),
            "exact_cover": solving(lambda own: exact_cover.get_exact_cover(as_array(own))),
        },
    )
    print("Import")
    for module in ("gavotte", "xcover", "exact_cover"):
        print(f"  {module:24}{import_time(module):8.3f} s")


if __name__ == "__main__":
    main()
