"""Families of problems for `fit.py`: some to fit the solver's numbers on, and others to judge the result by.

No family is in both groups. Instances are shuffled, so that no number is fitted to an order of the file.
"""

import random
from collections.abc import Callable
from itertools import combinations, pairwise, product
from typing import NamedTuple

import designs
import packings
from matrix import Matrix
from packings import PENTOMINOES, box, drawn


class Family(NamedTuple):
    make: Callable[[int], Matrix]
    """From a seed."""
    kind: str
    """Which of the portfolio's shares it gets, or `count`."""
    keeps_order: bool = False
    """For a family whose point is its order."""


def numberlink(side: int, seed: int) -> Matrix:
    """Paths that join pairs of ends and fill the grid. An edge's colour is its path, or 0."""
    draw = random.Random(seed)
    path = [(r, c if r % 2 else side - 1 - c) for r, c in product(range(side), repeat=2)]

    def around(r: int, c: int) -> list[tuple[int, int]]:
        return [(x, y) for x, y in ((r - 1, c), (r + 1, c), (r, c - 1), (r, c + 1)) if 0 <= x < side and 0 <= y < side]

    for _ in range(20 * side * side):
        joint = path.index(draw.choice(around(*path[0])))
        path = [*path[joint:][::-1], *path[:joint]]
    starts = [0, *sorted(draw.sample(range(4, len(path) - 3, 4), side - 1)), len(path)]
    ends = {path[place]: number for number, (a, b) in enumerate(pairwise(starts), 1) for place in (a, b - 1)}
    matrix = Matrix()
    for cell in sorted(path):
        edges = ["_" + ",".join(map(str, (*min(cell, other), *max(cell, other)))) for other in around(*cell)]
        numbers = [ends[cell]] if cell in ends else range(1, side + 1)
        for number, used in product(numbers, combinations(edges, 1 if cell in ends else 2)):
            matrix.add(f"c{cell[0]},{cell[1]}", colours={edge: number * (edge in used) for edge in edges})
    return matrix


def magic_square(side: int) -> Matrix:
    matrix, total = Matrix(), side * (side * side + 1) // 2
    for r, c, number in product(range(side), range(side), range(1, side * side + 1)):
        lines = [f"row{r}", f"column{c}", *["down"] * (r == c), *["up"] * (r + c == side - 1)]
        matrix.sums.update(dict.fromkeys(lines, (total, total)))
        matrix.add(f"{r},{c}", f"n{number}", colours=None, **dict.fromkeys(lines, number))
    return matrix


def bins(count: int, each: int, seed: int) -> Matrix:
    """Things of random sizes, dealt into bins and taken out again. Every bin must get its old load."""
    draw, matrix = random.Random(seed), Matrix()
    sizes = [draw.randint(10, 60) for _ in range(count * each)]
    matrix.sums = {f"bin{b}": (sum(sizes[b::count]),) * 2 for b in range(count)}
    for (thing, size), name in product(enumerate(sizes), matrix.sums):
        matrix.add(f"t{thing}", colours=None, **{name: size})
    return matrix


def quadruple_systems(points: int) -> Matrix:
    matrix = Matrix()
    for block in combinations(range(points), 4):
        matrix.add(*(",".join(map(str, triple)) for triple in combinations(block, 3)))
    return matrix


def tiling(piece: str, *sides: int) -> Matrix:
    return packings.tiling(drawn(PENTOMINOES[piece]), box(*sides))


TO_FIT = {
    "Latin squares with holes": Family(lambda seed: designs.with_holes(36, 480, seed), "sparse"),
    "Y pentominoes": Family(lambda seed: tiling("Y", 15, 15 + seed % 2 * 5), "sparse"),
    "domino layouts": Family(lambda seed: packings.layout(40, seed), "sparse"),
    "colourable graphs": Family(lambda seed: designs.four_colouring(200, 880, seed, is_planted=True), "sparse"),
    "uncolourable graphs": Family(lambda seed: designs.four_colouring(150, 700, seed, is_planted=False), "sparse"),
    "rotas": Family(lambda seed: designs.rota(30, 28, (8, 7, 5), 6 - seed % 3, seed), "sparse"),
    "quadruple systems in order": Family(lambda seed: quadruple_systems(16 << seed % 2), "sparse", keeps_order=True),
    "queens on a torus": Family(lambda seed: designs.queens((41, 43, 47, 20)[seed % 4], on_torus=True), "crowded"),
    "golfers": Family(lambda seed: designs.golfers(*((5, 3, 7), (4, 3, 5))[seed % 2]), "crowded"),
    "Y pentacubes": Family(lambda _: tiling("Y", 5, 5, 5), "crowded"),
    "nonograms": Family(lambda seed: packings.nonogram(25, seed), "coloured"),
    "word squares": Family(lambda seed: designs.word_squares(5, 300, seed), "coloured"),
    "magic squares": Family(lambda seed: magic_square(6 + seed % 3), "sums"),
    "counts of Sudokus": Family(lambda seed: designs.with_holes(25, 318, seed, block=5), "count"),
    "counts of packings": Family(lambda seed: packings.pentominoes(*((6, 10), (5, 12), (2, 5, 6))[seed % 3]), "count"),
    "counts of regular graphs": Family(lambda seed: designs.regular_graphs(10 + seed % 2 * 2, 3 + seed % 3), "count"),
    "counts of queens": Family(lambda seed: designs.queens(12 + seed % 3), "count"),
}

TO_JUDGE = {
    "Sudokus with holes": Family(lambda seed: designs.with_holes(36, 600, seed, block=6), "sparse"),
    "killer Sudokus": Family(lambda seed: designs.killer(6, seed), "sparse"),
    "L pentominoes": Family(lambda seed: tiling("L", 15, 15 + seed % 3 * 2), "sparse"),
    "bricks": Family(lambda seed: packings.bricks((1, 2, 4), (6, 6, 6 + seed % 2 * 4)), "sparse"),
    "queens": Family(lambda seed: designs.queens(150 + seed), "sparse"),
    "Langford pairs": Family(lambda seed: designs.langford(44 + seed), "crowded"),
    "triple systems": Family(lambda seed: designs.triple_systems((15, 17, 19, 21)[seed % 4]), "crowded"),
    "Numberlinks": Family(lambda seed: numberlink(13, seed), "coloured"),
    "MacMahon's squares": Family(lambda _: packings.macmahon(4, 6, "abca"), "coloured"),
    "bins": Family(lambda seed: bins(14, 4, seed), "sums"),
    "counts of layouts": Family(lambda seed: packings.layout(28, seed), "count"),
    "counts of tilings": Family(lambda seed: packings.tiling(box(1, 2), box(10, 10 + seed)), "count"),
    "counts of Langford pairs": Family(lambda seed: designs.langford(11 + seed % 2), "count"),
    "counts of word squares": Family(lambda seed: designs.word_squares(4, 500, seed), "count"),
}
