"""Problems of laying pieces on cells."""

import math
import random
from collections.abc import Iterable, Mapping
from itertools import combinations_with_replacement, permutations, product

from matrix import Matrix

Point = tuple[int, ...]

PENTOMINOES = {
    "F": ".## ##. .#.", "I": "#####", "L": "#### #...", "N": "###. ..##", "P": "### ##.", "T": "### .#. .#.",
    "U": "#.# ###", "V": "#.. #.. ###", "W": "#.. ##. .##", "X": ".#. ### .#.", "Y": "#### .#..", "Z": "##. .#. .##",
}  # fmt: skip


def box(*sides: int) -> list[Point]:
    return list(product(*map(range, (*sides, 1)[:3])))


def drawn(rows: str) -> list[Point]:
    return [(r, c, 0) for r, row in enumerate(rows.split()) for c, mark in enumerate(row) if mark == "#"]


def positions(piece: list[Point], cells: list[Point]) -> list[tuple[Point, ...]]:
    """Every way to lay a piece that is its own mirror image in space."""
    shapes, room = set(), set(cells)
    for axes, signs in product(permutations(range(3)), product((1, -1), repeat=3)):
        turned = sorted(tuple(sign * point[axis] for axis, sign in zip(axes, signs, strict=True)) for point in piece)
        shapes.add(tuple(tuple(a - b for a, b in zip(point, turned[0], strict=True)) for point in turned))
    laid = (tuple((x + a, y + b, z + c) for a, b, c in shape) for x, y, z in cells for shape in sorted(shapes))
    return [position for position in laid if room.issuperset(position)]


def names(cells: Iterable[Point]) -> list[str]:
    return ["c" + ",".join(map(str, cell)) for cell in cells]


def pentominoes(*sides: int) -> Matrix:
    cells = box(*sorted(sides, reverse=True))
    matrix = Matrix().require([*PENTOMINOES, *names(cells)])
    for name, rows in PENTOMINOES.items():
        for position in positions(drawn(rows), cells):
            matrix.add(name, *names(position))
    return matrix


def tiling(piece: list[Point], cells: list[Point]) -> Matrix:
    """By any number of copies of one piece."""
    matrix = Matrix().require(names(cells))
    for position in positions(piece, cells):
        matrix.add(*names(position))
    return matrix


def layout(top: int, seed: int) -> Matrix:
    """The double-`top` set, laid at random and then hidden."""
    draw, cells = random.Random(seed), box(top + 1, top + 2)
    mates: dict[Point, Point] = {}
    for r, c, _ in cells:
        mates[r, c, 0] = (r, c ^ 1, 0) if top % 2 == 0 else (r ^ 1, c, 0)
    for r, c, _ in draw.choices(box(top, top + 1), k=100 * len(cells)):
        corner, right, below, across = (r, c, 0), (r, c + 1, 0), (r + 1, c, 0), (r + 1, c + 1, 0)
        for one, other in ((right, below), (below, right)):
            if (mates[corner], mates[other]) == (one, across):
                mates.update({corner: other, other: corner, one: across, across: one})
                break
    bones = [draw.sample(bone, 2) for bone in combinations_with_replacement(range(top + 1), 2)]
    pairs = [(cell, mate) for cell, mate in mates.items() if cell < mate]
    pips: dict[Point, int] = {}
    for pair, bone in zip(pairs, draw.sample(bones, len(bones)), strict=True):
        pips.update(zip(pair, bone, strict=True))
    matrix = Matrix().require(names(cells))
    for position in positions(box(1, 2), cells):
        matrix.add(*names(position), "-".join(map(str, sorted(pips[cell] for cell in position))))
    return matrix


def macmahon(rows: int, columns: int, corner: str) -> Matrix:
    """The 24 squares with three colours on their edges, with a border of colour `a` and one square in the corner."""
    matrix = Matrix()
    for r, c, edges in product(range(rows), range(columns), map("".join, product("abc", repeat=4))):
        sides = [f"_h{r},{c}", f"_v{r},{c + 1}", f"_h{r + 1},{c}", f"_v{r},{c}"]
        outer = [r == 0, c == columns - 1, r == rows - 1, c == 0]
        inner: Mapping[str, str] = {side: edge for side, edge, out in zip(sides, edges, outer, strict=True) if not out}
        has_border = all(edge == "a" for edge, out in zip(edges, outer, strict=True) if out)
        if has_border and (r + c > 0 or edges == corner):
            matrix.add(f"c{r},{c}", min(edges[turn:] + edges[:turn] for turn in range(4)), colours=inner)
    return matrix


def nonogram(side: int, seed: int) -> Matrix:
    """The clues of a picture that is half black at random. An option is a run, with the white cells before it."""
    draw, matrix = random.Random(seed), Matrix()
    is_black = {(r, c): draw.random() < 0.5 for r, c in product(range(side), repeat=2)}
    lines = [[(r, c) for c in range(side)] for r in range(side)] + [[(r, c) for r in range(side)] for c in range(side)]
    for number, line in enumerate(lines):
        runs = [len(run) for run in "".join("#" if is_black[cell] else " " for cell in line).split()]
        slack = side - sum(runs) - len(runs) + 1
        for place, run in enumerate(runs):
            earliest, is_last = sum(runs[:place]) + place, place == len(runs) - 1
            for before, shift in combinations_with_replacement(range(slack + 1), 2):
                if place == 0 and before > 0:
                    continue
                start = earliest + shift
                span = range(earliest + before, side if is_last else start + run + 1)
                colours = {"_{},{}".format(*line[at]): int(start <= at < start + run) for at in span}
                joints = {f"_j{number},{place}": before, f"_j{number},{place + 1}": shift}
                matrix.add(f"run{number},{place}", colours=colours | joints)
    return matrix


def mutilated(side: int) -> Matrix:
    """Dominoes on a chessboard without two opposite corners."""
    return tiling(box(1, 2), box(side, side)[1:-1])


def bricks(brick: Point, sides: Point) -> Matrix:
    assert math.prod(sides) % math.prod(brick) == 0, "the volume must not give the answer away"
    return tiling(box(*brick), box(*sides))
