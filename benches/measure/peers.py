"""CP-SAT, CaDiCaL and HiGHS on the same matrix: a 0/1 variable for each option, and for each colour of an item."""

import multiprocessing
import time
from collections import defaultdict
from collections.abc import Callable
from itertools import combinations
from multiprocessing.connection import Connection
from typing import NamedTuple

from matrix import Matrix

Answer = int | None
"""The least cost, 0 for a solution without costs, or `None` if there is no solution."""


class Constraint(NamedTuple):
    weights: dict[int, int]
    low: int
    high: int


class Model(NamedTuple):
    variables: int
    constraints: list[Constraint]
    implications: list[tuple[int, int]]
    costs: list[int]


def model_of(matrix: Matrix) -> Model:
    columns: dict[str, dict[int, int]] = defaultdict(dict)
    colours: dict[tuple[str, object], int] = {}
    implications = []
    for variable, option in enumerate(matrix.options):
        for name, weight in (dict.fromkeys(option.items, 1) | dict(option.amounts)).items():
            columns[name][variable] = weight
        for item, colour in option.colours.items():
            coloured = colours.setdefault((item, colour), len(matrix.options) + len(colours))
            columns[item][coloured] = 1
            implications.append((variable, coloured))
    ranges = matrix.bounds | dict.fromkeys(matrix.secondary, (0, 1)) | matrix.sums
    constraints = [Constraint(columns[name], *bounds) for name, bounds in ranges.items()]
    costs = [option.cost for option in matrix.options if option.cost is not None]
    return Model(len(matrix.options) + len(colours), constraints, implications, costs)


# Each solver is imported in the process that runs it: OR-Tools has a HiGHS of its own, which clashes with highspy's.


def cp_sat(model: Model) -> Callable[[], Answer]:
    from ortools.sat.python import cp_model

    program, solver = cp_model.CpModel(), cp_model.CpSolver()
    flags = [program.new_bool_var("") for _ in range(model.variables)]
    for weights, low, high in model.constraints:
        total = cp_model.LinearExpr.weighted_sum([flags[at] for at in weights], list(weights.values()))
        program.add_linear_constraint(total, low, high)
    for cause, effect in model.implications:
        program.add_implication(flags[cause], flags[effect])
    if model.costs:
        program.minimize(cp_model.LinearExpr.weighted_sum(flags[: len(model.costs)], model.costs))
    solver.parameters.num_workers = 1
    return lambda: None if solver.solve(program) == cp_model.INFEASIBLE else round(solver.objective_value)


def cadical(model: Model) -> Callable[[], Answer]:
    from pysat.card import CardEnc
    from pysat.formula import IDPool
    from pysat.solvers import Cadical195

    solver, pool = Cadical195(), IDPool(start_from=model.variables + 1)
    for weights, low, high in model.constraints:
        literals = [at + 1 for at in weights]
        if high == 1 and len(literals) <= 40:
            solver.append_formula([[-one, -other] for one, other in combinations(literals, 2)])
        else:
            solver.append_formula(CardEnc.atmost(literals, high, vpool=pool).clauses)
        if low > 0:
            solver.append_formula([literals] if low == 1 else CardEnc.atleast(literals, low, vpool=pool).clauses)
    solver.append_formula([[-cause - 1, effect + 1] for cause, effect in model.implications])
    return lambda: 0 if solver.solve() else None


def highs(model: Model) -> Callable[[], Answer]:
    import highspy

    solver = highspy.Highs()
    for name, value in (("output_flag", False), ("threads", 1), ("mip_rel_gap", 0.0)):
        solver.setOptionValue(name, value)
    for variable in range(model.variables):
        solver.addBinary(obj=model.costs[variable] if variable < len(model.costs) else 0)
    implied = [Constraint({cause: 1, effect: -1}, -1, 0) for cause, effect in model.implications]
    for weights, low, high in model.constraints + implied:
        solver.addRow(low, high, len(weights), list(weights), list(weights.values()))

    def solve() -> Answer:
        solver.run()
        is_refuted = solver.getModelStatus() == highspy.HighsModelStatus.kInfeasible
        return None if is_refuted else round(solver.getObjectiveValue())

    return solve


PEERS = {"CaDiCaL": cadical, "CP-SAT": cp_sat, "HiGHS": highs}


def suited_to(matrix: Matrix) -> list[str]:
    return [name for name in PEERS if name != "CaDiCaL" or not (matrix.sums or matrix.has_costs())]


def _work(peer: str, matrix: Matrix, pipe: Connection) -> None:
    solve = PEERS[peer](model_of(matrix))
    pipe.send("built")
    start = time.perf_counter()
    answer = solve()
    pipe.send((time.perf_counter() - start, answer))


def run(peer: str, matrix: Matrix, limit: float) -> tuple[float, Answer] | None:
    """The time that it takes once its model is built, or `None` if that is over the limit."""
    ours, theirs = multiprocessing.Pipe()
    process = multiprocessing.Process(target=_work, args=(peer, matrix, theirs))
    process.start()
    theirs.close()
    try:
        ours.recv()
        return ours.recv() if ours.poll(limit) else None
    finally:
        process.kill()
        process.join()
