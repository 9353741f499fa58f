"""Problems with costs as planners have them: rotas, set covering, the most pieces, and routes."""

import math
import random
from dataclasses import replace
from itertools import pairwise, product

import packings
from matrix import Matrix

HOURS = {"early": 7, "late": 8, "night": 11}


def add(matrix: Matrix, cost: int, *items: str, **amounts: int) -> None:
    matrix.add(*items, colours=None, **amounts)
    matrix.options[-1] = replace(matrix.options[-1], cost=cost)


def ward(nurses: int, weeks: int, seed: int, has_overtime: bool = False) -> Matrix:
    """Each nurse has a price for each shift, and hours for each week. A night is followed by no early or late shift.

    With overtime, the hours of a week may be exceeded in steps that get dearer.
    """
    draw, matrix, days = random.Random(seed), Matrix(), range(7 * weeks)
    needs = {"early": nurses // 4, "late": nurses // 5, "night": nurses // 8}
    for day, (shift, need) in product(days, needs.items()):
        matrix.require([f"{shift}{day}"], need, need)
    usual = 7 * sum(HOURS[shift] * need for shift, need in needs.items()) // nurses
    for nurse in range(nurses):
        dislikes = {shift: draw.randint(0, 6) for shift in HOURS}
        matrix.require([f"nights{nurse}"], 0, len(days) * needs["night"] // nurses + 2)
        for week in range(weeks):
            hours = f"hours{nurse},{week}"
            matrix.sums[hours] = (usual - 10, usual - 2 if has_overtime else usual + 8)
            for step in range(1, 4 if has_overtime else 1):
                matrix.require([f"extra{nurse},{week},{step}"], 0, 1)
                add(matrix, 6 * step, f"extra{nurse},{week},{step}", **{hours: -4})
        for day, shift in product(sorted(draw.sample(days, len(days) - weeks)), HOURS):
            rest = [f"nights{nurse}", f"_rest{nurse},{day + 1}"] if shift == "night" else [f"_rest{nurse},{day}"]
            cost, worked = dislikes[shift] + draw.randint(0, 9), {f"hours{nurse},{day // 7}": HOURS[shift]}
            add(matrix, cost, f"{shift}{day}", f"_day{nurse},{day}", *rest, **worked)
    return matrix


def stations(villages: int, sites: int, reach: int, seed: int) -> Matrix:
    """Set covering with a geography: a station serves the villages nearest to it, and costs more the more they are."""
    draw, matrix = random.Random(seed), Matrix()
    places = [(draw.random(), draw.random()) for _ in range(villages)]
    matrix.require((f"v{village}" for village in range(villages)), 1, sites)
    for site in range(sites):
        centre = places[site] if site < villages else (draw.random(), draw.random())
        distances = sorted((math.dist(centre, place), village) for village, place in enumerate(places))
        served = distances[: draw.randint(reach // 2, reach)]
        add(matrix, 20 + len(served) + draw.randint(0, 10), *(f"v{village}" for _, village in served))
    return matrix


def skills(needed: int, people: int, each: int, seed: int) -> Matrix:
    """Set covering without one: the cheapest team that has every skill, when each person has a few at random."""
    draw, matrix = random.Random(seed), Matrix()
    matrix.require((f"s{skill}" for skill in range(needed)), 1, people)
    for person in range(people):
        own = {person % needed, *draw.sample(range(needed), each - 1)}
        add(matrix, draw.randint(10, 60), *(f"s{skill}" for skill in sorted(own)))
    return matrix


def most_pieces(piece: str, *sides: int) -> Matrix:
    """As many copies of a pentomino as fit."""
    tiling = packings.tiling(packings.drawn(packings.PENTOMINOES[piece]), packings.box(*sides))
    tiling.require([*tiling.bounds], 0, 1)
    return replace(tiling, options=[replace(option, cost=-1) for option in tiling.options])


def deliveries(shops: int, rounds: int, seed: int) -> Matrix:
    """Each shop is on one van's round. A round takes some shops from a narrow sector around the depot."""
    draw, matrix = random.Random(seed), Matrix()
    angles = sorted(draw.uniform(0, math.tau) for _ in range(shops))
    radii = [draw.uniform(100, 1000) for _ in range(shops)]
    places = [(radius * math.cos(angle), radius * math.sin(angle)) for radius, angle in zip(radii, angles, strict=True)]
    matrix.require(["vans"], 0, shops // 4 + 1)
    lengths: dict[frozenset[int], int] = {}
    while len(lengths) < rounds:
        first = draw.randrange(shops)
        stops = [(first + step) % shops for step in sorted(draw.sample(range(12), draw.randint(1, 6)))]
        legs = pairwise([(0.0, 0.0), *(places[stop] for stop in stops), (0.0, 0.0)])
        lengths[frozenset(stops)] = round(sum(math.dist(*leg) for leg in legs))
    for served, length in lengths.items():
        add(matrix, length, "vans", *(f"shop{shop}" for shop in sorted(served)))
    return matrix
