"""Problems of arranging numbers, people and points."""

import random
from collections.abc import Iterable
from itertools import combinations, product

from matrix import Matrix


def queens(side: int, *, on_torus: bool = False) -> Matrix:
    matrix = Matrix().require(f"{line}{n}" for n in range(side) for line in "rc")
    for r, c in product(range(side), repeat=2):
        diagonals = (f"a{(r + c) % side}", f"b{(r - c) % side}") if on_torus else (f"_a{r + c}", f"_b{r - c}")
        matrix.add(f"r{r}", f"c{c}", *diagonals)
    return matrix


def dominating_queens(side: int, count: int) -> Matrix:
    cells = list(product(range(side), repeat=2))
    matrix = Matrix().require(["queens"], count, count).require((f"{r},{c}" for r, c in cells), 1, count)
    for r, c in cells:
        matrix.add("queens", *(f"{y},{x}" for y, x in cells if y == r or x == c or abs(y - r) == abs(x - c)))
    return matrix


def langford(pairs: int) -> Matrix:
    matrix = Matrix().require(f"n{number}" for number in range(1, pairs + 1))
    for number in range(1, pairs + 1):
        for slot in range(2 * pairs - number - 1):
            matrix.add(f"n{number}", f"s{slot}", f"s{slot + number + 1}")
    return matrix


def partitions(things: int) -> Matrix:
    matrix = Matrix()
    for members in range(1, 1 << things):
        matrix.add(*(f"t{thing}" for thing in range(things) if members >> thing & 1))
    return matrix


def regular_graphs(points: int, degree: int) -> Matrix:
    matrix = Matrix().require((f"v{point}" for point in range(points)), degree, degree)
    for one, other in combinations(range(points), 2):
        matrix.add(f"v{one}", f"v{other}")
    return matrix


def triple_systems(points: int) -> Matrix:
    matrix = Matrix()
    for triple in combinations(range(points), 3):
        matrix.add(*(f"{one}-{other}" for one, other in combinations(triple, 2)))
    return matrix


def factorisations(points: int) -> Matrix:
    """An option is a perfect matching."""

    def matchings(rest: tuple[int, ...]) -> list[list[str]]:
        others = {mate: tuple(point for point in rest[1:] if point != mate) for mate in rest[1:]}
        return [[f"{rest[0]}-{mate}", *way] for mate in others for way in matchings(others[mate])] if rest else [[]]

    matrix = Matrix()
    for matching in matchings(tuple(range(points))):
        matrix.add(*matching)
    return matrix


def golfers(groups: int, size: int, weeks: int) -> Matrix:
    """No two play together twice. The first week is fixed."""
    matrix = Matrix()
    for week, group in product(range(weeks), combinations(range(groups * size), size)):
        if week > 0 or group[0] // size == group[-1] // size:
            matrix.add(*(f"w{week}g{one}" for one in group), *(f"_{a}-{b}" for a, b in combinations(group, 2)))
    return matrix


def latin(side: int, clues: dict[tuple[int, int], int], block: int = 0) -> Matrix:
    """With blocks, a Sudoku. Options that clash with a clue are left out."""

    def items(r: int, c: int, digit: int) -> list[str]:
        blocks = [f"b{r // block},{c // block}={digit}" for _ in range(block > 0)]
        return [f"{r},{c}", f"r{r}={digit}", f"c{c}={digit}", *blocks]

    matrix, taken = Matrix(), {item for (r, c), digit in clues.items() for item in items(r, c, digit)}
    for r, c, digit in product(range(side), repeat=3):
        if clues.get((r, c)) == digit or taken.isdisjoint(items(r, c, digit)):
            matrix.add(*items(r, c, digit))
    return matrix


def mixed_square(side: int, draw: random.Random, block: int = 0) -> dict[tuple[int, int], int]:
    """A Latin square, stirred by exchanging two rows or columns along a cycle, within a band of blocks if any."""
    band = block or side
    rows = [[(band * (r % band) + r // band + c if block else r + c) % side for c in range(side)] for r in range(side)]
    for _ in range(20 * side * side):
        first = draw.randrange(0, side, band)
        one, other = draw.sample(rows[first : first + band], 2)
        places, cycle = {digit: c for c, digit in enumerate(one)}, [draw.randrange(side)]
        while places[other[cycle[-1]]] != cycle[0]:
            cycle.append(places[other[cycle[-1]]])
        for c in cycle:
            one[c], other[c] = other[c], one[c]
        rows = [list(column) for column in zip(*rows, strict=True)]
    return {(r, c): digit for r, row in enumerate(rows) for c, digit in enumerate(row)}


def with_holes(side: int, holes: int, seed: int, block: int = 0) -> Matrix:
    draw = random.Random(seed)
    cells = list(mixed_square(side, draw, block).items())
    return latin(side, dict(draw.sample(cells, len(cells) - holes)), block)


def killer(largest: int, seed: int) -> Matrix:
    """A Sudoku whose only clues are the sums of its cages, in each of which the digits differ."""
    draw, matrix = random.Random(seed), Matrix()
    free = mixed_square(9, draw, 3)
    while free:
        cage = dict([free.popitem()])
        for _ in range(draw.randint(2, largest) - 1):
            around = (cell for r, c in cage for cell in ((r - 1, c), (r + 1, c), (r, c - 1), (r, c + 1)))
            if fitting := [cell for cell in around if cell in free and free[cell] not in cage.values()]:
                cell = draw.choice(fitting)
                cage[cell] = free.pop(cell)
        name, total = f"cage{len(matrix.sums)}", sum(cage.values()) + len(cage)
        matrix.sums[name] = (total, total)
        for (r, c), digit in product(cage, range(1, 10)):
            lines = f"r{r}={digit}", f"c{c}={digit}", f"b{r // 3},{c // 3}={digit}"
            matrix.add(f"{r},{c}", *lines, f"_{name}={digit}", colours=None, **{name: digit})
    return matrix


def word_squares(side: int, words: int, seed: int) -> Matrix:
    """Every row and column is one of some made-up words, and no word is used twice."""
    draw, matrix = random.Random(seed), Matrix()
    letters = "etaoinshrdlcumwfgypb"
    vocabulary: dict[str, None] = {}
    while len(vocabulary) < words:
        vocabulary["".join(draw.choices(letters, range(len(letters), 0, -1), k=side))] = None
    for word, line in product(vocabulary, range(side)):
        matrix.add(f"across{line}", f"_{word}", colours={f"_{line},{at}": mark for at, mark in enumerate(word)})
        matrix.add(f"down{line}", f"_{word}", colours={f"_{at},{line}": mark for at, mark in enumerate(word)})
    return matrix


def four_colouring(points: int, edges: int, seed: int, *, is_planted: bool) -> Matrix:
    draw, matrix = random.Random(seed), Matrix()
    hidden = [draw.randrange(4) for _ in range(points)]
    pairs = [(a, b) for a, b in combinations(range(points), 2) if not is_planted or hidden[a] != hidden[b]]
    graph = draw.sample(pairs, edges)
    for point, hue in product(range(points), range(4)):
        matrix.add(f"v{point}", *(f"_{a}-{b}={hue}" for a, b in graph if point in (a, b)))
    return matrix


def rota(nurses: int, days: int, staff: Iterable[int], most_nights: int, seed: int) -> Matrix:
    """Early, late and night shifts. Nobody works twice in a day, by day after a night, or on a day of leave."""
    draw, matrix = random.Random(seed), Matrix()
    needs = dict(zip(("early", "late", "night"), staff, strict=True))
    for day, (shift, need) in product(range(days), needs.items()):
        matrix.require([f"{shift}{day}"], need, need)
    load = days * sum(needs.values()) // nurses
    for nurse in range(nurses):
        matrix.require([f"load{nurse}"], load, load + 1).require([f"nights{nurse}"], 0, most_nights)
        for day, shift in product(sorted(draw.sample(range(days), days - days // 7)), needs):
            rest = [f"nights{nurse}", f"_rest{nurse},{day + 1}"] if shift == "night" else [f"_rest{nurse},{day}"]
            matrix.add(f"{shift}{day}", f"load{nurse}", f"_day{nurse},{day}", *rest)
    return matrix


def crews(flights: int, pairings: int, seed: int) -> Matrix:
    """Chains of flights, each soon after the last. A flight can always be flown alone."""
    draw, matrix = random.Random(seed), Matrix()
    options: dict[tuple[int, ...], None] = {(flight,): None for flight in range(flights)}
    while len(options) < pairings:
        chain = [draw.randrange(flights)]
        for _ in range(draw.randint(2, 6)):
            chain.append((chain[-1] + draw.randint(1, 12)) % flights)
        options[tuple(sorted(set(chain)))] = None
    for option in options:
        matrix.add(*(f"f{flight}" for flight in option))
    return matrix.priced(seed)
