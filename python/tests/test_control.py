import io
import itertools
import pickle
import threading
from decimal import Decimal
from pathlib import Path

import pytest
from test_stopping import market_split, queens

from gavotte import Conflict, Problem, TimeLimitError, load


def test_a_gap_ends_a_search_that_could_never_be_finished():
    good = market_split().solve(gap=0.4)
    assert good.bound < good.cost and good.cost - good.bound <= 0.4 * -good.cost
    assert pickle.loads(pickle.dumps(good)).bound == good.bound
    several = list(market_split().solutions(3, gap=0.4))
    assert len(set(several)) == 3 and all(one.cost - one.bound <= 0.4 * -one.cost for one in several)
    for mistake in (lambda: queens(4).solve(gap=2), lambda: queens(4).solutions(gap=0.1)):
        with pytest.raises(ValueError, match="gap"):
            mistake()


def test_the_best_so_far_is_never_worse_than_the_start():
    problem = market_split()
    good = problem.solve(gap=0.4)
    with pytest.raises(TimeLimitError) as caught:
        problem.solve(start=good, time_limit=0)
    assert caught.value.best.cost <= good.cost
    with pytest.raises(ValueError, match="assumed out"):
        problem.solve(start=good, exclude=good[:1])
    with pytest.raises(ValueError, match="adds up to"):
        problem.solve(start=range(200))
    with pytest.raises(ValueError, match="`start` takes"):
        problem.solve(start=["nobody"])


def test_a_packing_starts_from_its_pieces():
    puzzle, heard = load(Path(__file__).parents[2] / "examples/most.toml"), []
    best = puzzle.solve(on_better=heard.append, start=puzzle.solve()[:1])
    assert (heard[0].cost, best.cost) == (44, 9)


def test_each_better_solution_is_told_on_the_calling_thread():
    problem, heard = queens(9), []
    dearest = list(problem.solutions())[-1]
    best = problem.solve(start=dearest, on_better=lambda found: heard.append((found, threading.current_thread())))
    assert {thread for _, thread in heard} == {threading.current_thread()}
    costs = [found.cost for found, _ in heard]
    assert (costs[0], costs[-1]) == (dearest.cost, best.cost) and best.bound is None
    assert all(one > other for one, other in itertools.pairwise(costs))
    assert all(found.bound <= best.cost for found, _ in heard)


def test_an_exception_in_the_callback_ends_the_search():
    with pytest.raises(ZeroDivisionError):
        market_split().solve(on_better=lambda _: 1 / 0)


def test_costs_and_bounds_are_in_the_units_of_the_costs():
    puzzle = load(io.StringIO("A B\nA |-0.5\nB |-0.25\nA B |-0.7\n"))
    with pytest.raises(TimeLimitError) as caught:
        market_split().solve(start=[], time_limit=0)
    assert type(caught.value.bound) is int
    heard = []
    assert puzzle.solve(start=[2], on_better=heard.append).cost == Decimal("-0.75")
    assert (heard[0].bound, heard[-1].bound) == (Decimal("-1.45"), Decimal("-0.75"))


def test_a_conflict_has_the_users_own_names():
    problem = Problem()
    problem.primary(("shift", 1), ("shift", 2), ("shift", 3))
    problem.sum("ann", total=(None, 10))
    for shift in 1, 2:
        problem.add([("shift", shift)], amounts={"ann": 8}, label=("ann", shift))
    problem.add([("shift", 3)])
    assert problem.conflict() == Conflict(items=[("shift", 1), ("shift", 2)], sums=["ann"], minimal=True)
    problem.add([("shift", 2)], label=("bob", 2))
    assert problem.conflict() is None
    assert problem.conflict(include=[("ann", 2)]) == Conflict(items=[("shift", 1)], sums=["ann"], minimal=True)
