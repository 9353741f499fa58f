"""Runs one search to its end, and turns a stop into an exception."""

import operator
from collections.abc import Callable, Generator, Sequence
from decimal import Decimal
from typing import SupportsIndex, TypeVar, cast

from . import _core
from ._results import Solution, TimeLimitError

T = TypeVar("T")


def whole(name: str, value: SupportsIndex | None, least: int) -> int | None:
    number = None if value is None else operator.index(value)
    if number is not None and not least <= number < 2**64:
        raise ValueError(f"{name} must be from {least} to 2**64 - 1, not {number}")
    return number


def exact(digits: str | None) -> int | Decimal | None:
    return None if digits is None else Decimal(digits) if "." in digits else int(digits)


class Search:
    """A question with its settings checked. Nothing runs until it is asked for solutions or its outcome."""

    def __init__(
        self,
        model: _core.Model,
        question: str,
        *,
        limit: SupportsIndex | None = None,
        distinct: bool = False,
        include: Sequence[int] = (),
        exclude: Sequence[int] = (),
        placed: Sequence[str] = (),
        threads: SupportsIndex | None = None,
        time_limit: float | None = None,
        seed: SupportsIndex | None = None,
        gap: float = 0.0,
        start: Sequence[int] | None = None,
        certificate: str | None = None,
        on_better: Callable[[Solution], object] | None = None,
        solution: Callable[[list[int]], Solution] | None = None,
    ) -> None:
        if not 0 <= gap <= 1:
            raise ValueError(f"gap must be a share from 0 to 1, such as 0.02 for 2%, not {gap!r}")
        if gap and limit is None:
            raise ValueError("a gap needs a limit on the number of solutions")
        if time_limit is not None and not time_limit >= 0:
            raise ValueError(f"time_limit must be a number of seconds, not {time_limit!r}")
        limit, threads, seed = (
            whole("limit", limit, 0),
            whole("threads", threads, 1),
            whole("seed", seed, 0),
        )
        self._arguments = (
            model,
            question,
            limit,
            bool(distinct),
            include,
            exclude,
            placed,
            threads,
            time_limit,
            seed,
            float(gap),
            start,
            certificate,
        )
        self._limit, self._solution, self._on_better = limit, solution, on_better
        self._is_distinct = bool(distinct)

    def solutions(self, convert: Callable[[list[int]], T]) -> Generator[T, None, None]:
        if self._limit != 0:
            search = _core.Search(*self._arguments, self._improve if self._on_better else None)

            def sized(solution: T) -> T:
                cast(Solution, solution).orbit = search.orbit()
                return solution

            try:
                yield from map(sized, map(convert, search)) if self._is_distinct else map(convert, search)
            finally:
                outcome = search.finish()
            self._check(outcome)
            for options in outcome.best_so_far:
                yield sized(cast(T, self._unproved(options, outcome.bound)))

    def outcome(self) -> _core.Outcome:
        search = _core.Search(*self._arguments, None)
        try:
            next(search, None)
        finally:
            outcome = search.finish()
        self._check(outcome)
        return outcome

    def _check(self, outcome: _core.Outcome) -> None:
        if outcome.unwritten is not None:
            raise OSError(outcome.unwritten)
        if outcome.stop is None:
            return
        is_time_limit, message = outcome.stop
        if not is_time_limit:
            raise RuntimeError(message)
        error = TimeLimitError(message)
        error.bound = exact(outcome.bound)
        error.best = self._unproved(outcome.best_so_far[0], outcome.bound) if outcome.best_so_far else None
        raise error

    def _improve(self, options: list[int], bound: str | None) -> None:
        if self._on_better:
            self._on_better(self._unproved(options, bound))

    def _unproved(self, options: list[int], bound: str | None) -> Solution:
        assert self._solution is not None
        solution = self._solution(options)
        solution.bound = exact(bound)
        return solution
