"""The problems of each table in docs/performance.md. They are made here, from fixed seeds."""

from collections.abc import Callable

import designs
import packings
import plans
from matrix import Matrix
from packings import PENTOMINOES, box, drawn

Suite = dict[str, Callable[[], Matrix]]


def first_row_fixed(side: int) -> Matrix:
    return designs.latin(side, {(0, c): c for c in range(side)})


COUNTING: Suite = {
    "Pentominoes in 6×10": lambda: packings.pentominoes(6, 10),
    "Pentominoes in 2×3×10": lambda: packings.pentominoes(2, 3, 10),
    "14 queens": lambda: designs.queens(14),
    "Langford pairs, 12": lambda: designs.langford(12),
    "Domino tilings of 8×8": lambda: packings.tiling(box(1, 2), box(8, 8)),
    "Partitions of 12 things": lambda: designs.partitions(12),
    "Latin squares of 6, first row fixed": lambda: first_row_fixed(6),
    "MacMahon's squares in 4×6, a corner fixed (colours)": lambda: packings.macmahon(4, 6, "abca"),
    "Squares of 800 made-up words (colours)": lambda: designs.word_squares(4, 800, seed=1),
    "Five queens dominating 8×8 (multiplicities)": lambda: designs.dominating_queens(8, 5),
    "Cubic graphs on 10 points (multiplicities)": lambda: designs.regular_graphs(10, 3),
    "A 25×25 Sudoku (sparse)": lambda: designs.with_holes(25, 315, seed=1, block=5),
    "A double-28 layout (sparse)": lambda: packings.layout(28, seed=1),
}

LONG: Suite = {
    "Pentominoes in 3×4×5": lambda: packings.pentominoes(3, 4, 5),
    "16 queens": lambda: designs.queens(16),
    "19 queens on a torus": lambda: designs.queens(19, on_torus=True),
    "Latin squares of 7, first row fixed": lambda: first_row_fixed(7),
    "Steiner triple systems on 13 points": lambda: designs.triple_systems(13),
    "Quartic graphs on 14 points": lambda: designs.regular_graphs(14, 4),
}

CLASSES: Suite = {
    "Steiner triple systems on 15 points": lambda: designs.triple_systems(15),
    "One-factorisations of K10": lambda: designs.factorisations(10),
    "Latin squares of 7": lambda: designs.latin(7, {}),
    "Latin squares of 8": lambda: designs.latin(8, {}),
    "Cubic graphs on 16 points": lambda: designs.regular_graphs(16, 3),
    "Partitions of 11 things": lambda: designs.partitions(11),
}

FINDING: Suite = {
    "A Latin square of 30 with holes": lambda: designs.with_holes(30, 320, seed=1),
    "A Latin square of 35 with holes": lambda: designs.with_holes(35, 405, seed=1),
    "A nonogram of 25×25": lambda: packings.nonogram(25, seed=1),
    "Y pentominoes in 25×25": lambda: packings.tiling(drawn(PENTOMINOES["Y"]), box(25, 25)),
    "Y pentacubes in 5×5×5": lambda: packings.tiling(drawn(PENTOMINOES["Y"]), box(5, 5, 5)),
    "Four colours for a graph of 250 points": lambda: designs.four_colouring(250, 1100, seed=1, is_planted=True),
    "A killer Sudoku with cages of up to 6": lambda: designs.killer(6, seed=1),
    "A rota of 30 nurses for 28 days": lambda: designs.rota(30, 28, (8, 7, 5), 6, seed=1),
    "100 queens": lambda: designs.queens(100),
    "A double-forty layout": lambda: packings.layout(40, seed=1),
}

REFUTING: Suite = {
    "Langford pairs of 21": lambda: designs.langford(21),
    "20 queens on a torus": lambda: designs.queens(20, on_torus=True),
    "Dominoes on 20×20 without two corners": lambda: packings.mutilated(20),
    "Bricks of 1×2×4 in 6×6×6": lambda: packings.bricks((1, 2, 4), (6, 6, 6)),
    "A rota short of night staff": lambda: designs.rota(30, 28, (8, 7, 5), 4, seed=1),
    "5 weeks for 4 groups of 3 golfers": lambda: designs.golfers(4, 3, 5),
    "Four colours for a graph of 150 points": lambda: designs.four_colouring(150, 700, seed=1, is_planted=False),
}

CHEAPEST: Suite = {
    "30 queens with prices": lambda: designs.queens(30).priced(seed=1),
    "Pentominoes in 3×4×5 with prices": lambda: packings.pentominoes(3, 4, 5).priced(seed=1),
    "Langford pairs of 24 with prices": lambda: designs.langford(24).priced(seed=1),
    "Domino tilings of 30×30 with prices": lambda: packings.tiling(box(1, 2), box(30, 30)).priced(seed=1),
    "Crews for 50 flights, from 1,000 pairings": lambda: designs.crews(50, 1000, seed=1),
    "Crews for 100 flights, from 1,000 pairings": lambda: designs.crews(100, 1000, seed=1),
    "A rota of 24 nurses for 4 weeks, with hours": lambda: plans.ward(24, 4, seed=1),
    "A rota of 24 nurses for 2 weeks, with overtime": lambda: plans.ward(24, 2, seed=1, has_overtime=True),
    "Covering 500 villages from 3,000 sites": lambda: plans.stations(500, 3000, 16, seed=1),
    "Covering 150 skills from 1,500 people": lambda: plans.skills(150, 1500, 5, seed=1),
    "The most T pentominoes in 11×11": lambda: plans.most_pieces("T", 11, 11),
    "Deliveries to 60 shops, from 6,000 rounds": lambda: plans.deliveries(60, 6000, seed=1),
}

# The command's arguments: first those that print the file `input`, if it needs one, and then those that are timed.
TASKS = {
    "Find an upright 6×6 magic square of sum 13": ("", "solve --magic 6 --sum 13 --tiling vertical"),
    "Find the 7×7 of all 28 bones": ("", "solve --magic 7 --sum 24"),
    "Find an 8×8 of sum 28 from the double-seven set": ("", "solve --magic 8 --sum 28 --set 7"),
    "Count the 652,768 magic squares of side 4 and sum 12, on one thread": (
        "",
        "count --magic 4 --sum 12 --threads 1",
    ),
    "Count the 5,076,165,216 upright 6×6 squares of sum 13": ("", "count --magic 6 --sum 13 --tiling vertical"),
    "Generate 100 double-nine layouts": ("", "generate --set 9 --count 100 --seed 1"),
    "Generate a double-forty layout, of 41×42": ("", "generate --set 40 --seed 1"),
    "Count its solutions": ("generate --set 40 --seed 1", "count input"),
    "Explain it": ("generate --set 40 --seed 1", "explain input"),
    "Count 20,000 layouts of 7×8, on one thread": (
        "generate --count 20000 --seed 1",
        "count input --threads 1",
    ),
    "Generate 10 hard Pips boards of 20 bones": (
        "",
        "generate --kind pips --bones 20 --difficulty hard --count 10 --seed 1",
    ),
    "Explain all 10": ("generate --kind pips --bones 20 --difficulty hard --count 10 --seed 1", "explain input"),
}

PAGE = {"Pentominoes in 6×10": "examples/pentominoes.toml"}
