"""The questions that a problem and a loaded puzzle both answer."""

import operator
import os
from abc import ABC, abstractmethod
from collections.abc import Callable, Generator, Hashable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, SupportsIndex, TypedDict, Unpack

from . import _core
from ._results import Conflict, Estimate, Proof, Solution
from ._search import Search, exact, whole


class Settings(TypedDict, total=False):
    """The keywords that every question takes.

    include: the labels of options that a solution must have.
    exclude: the labels of options that it must not have.
    time_limit: the seconds from the start of the search after which it ends with `TimeLimitError`.
    threads: all cores by default. It never changes an answer.
    seed: decides the draws of a sample, and otherwise varies the order of the solutions.
    """

    include: Iterable[Hashable] | None
    exclude: Iterable[Hashable] | None
    time_limit: float | None
    threads: SupportsIndex | None
    seed: SupportsIndex | None


@dataclass(frozen=True)
class OwnItem:
    """The primary item of an option that has no other. It may stay uncovered."""

    option: int

    def __str__(self) -> str:
        return f"option_{self.option + 1}"


class Questions(ABC):
    @abstractmethod
    def _model(self) -> _core.Model: ...

    @abstractmethod
    def _label(self, index: int) -> Hashable:
        """`None` for an option that is no business of the user's."""

    @abstractmethod
    def _index(self, label: Hashable) -> int | None: ...

    @abstractmethod
    def _names(self) -> tuple[Sequence[Hashable], Sequence[Hashable]]:
        """The items and the sums, in the model's order."""

    def _drawing(self, options: list[int]) -> Callable[[bool], str] | None:
        return None

    def solve(
        self,
        *,
        gap: float = 0.0,
        start: Iterable[Hashable] | None = None,
        on_better: Callable[[Solution], object] | None = None,
        **settings: Unpack[Settings],
    ) -> Solution | None:
        """One solution, or `None` if there is none. With costs it is the cheapest, and these apply:

        gap: makes do with one whose cost is proved to be this close to the cheapest, such as 0.02 for 2%.
        start: a solution, or its labels, to improve on. The best so far is never worse.
        on_better: is called on this thread with each solution that is cheaper than all before it. Its exception ends
            the search.
        """
        found = list(self.solutions(1, gap=gap, start=start, on_better=on_better, **settings))
        return found[0] if found else None

    def solutions(
        self,
        limit: SupportsIndex | None = None,
        *,
        distinct: bool = False,
        gap: float = 0.0,
        start: Iterable[Hashable] | None = None,
        on_better: Callable[[Solution], object] | None = None,
        **settings: Unpack[Settings],
    ) -> Generator[Solution, None, None]:
        """Yields up to `limit` solutions as they are found; with costs, the cheapest first.

        With `distinct`, one of each class under the symmetries. Closing or dropping the generator ends the search.
        The next three are as in `solve`; a `gap` needs a `limit`, and holds for each solution.
        """
        indices = None if start is None else self._indices(start, "`start` takes a list")
        search = self._search("solutions", settings, limit, distinct, gap=gap, start=indices, on_better=on_better)
        return search.solutions(self._solution())

    def count(self, *, distinct: bool = False, **settings: Unpack[Settings]) -> int:
        """The number of solutions, or with `distinct` of their classes under the symmetries."""
        return self._search("count", settings, distinct=distinct).outcome().total

    def sample(self, draws: SupportsIndex = 1, **settings: Unpack[Settings]) -> list[Solution]:
        """Independent draws, in which every solution is equally likely; none if there is no solution.

        They are new each time unless there is a `seed`. This takes as long as a few counts, and ignores costs.
        """
        draws = whole("draws", operator.index(draws), 0) or 0
        if settings.get("seed") is None:
            settings["seed"] = int.from_bytes(os.urandom(8))
        return list(self._search("sample", settings, draws).solutions(self._solution()))

    def frequencies(self, **settings: Unpack[Settings]) -> dict[Any, int]:
        """For each option's label, the number of solutions that have it. This takes as long as a few counts."""
        counts = self._search("frequencies", settings).outcome().by_option
        return {label: count for index, count in enumerate(counts) if (label := self._label(index)) is not None}

    def estimate(self, **settings: Unpack[Settings]) -> Estimate:
        """Roughly what `count` would give, and take. This takes about a second, or else the `time_limit`.

        However short the limit, it gives what it has.
        """
        figures = self._search("estimate", settings).outcome().estimate
        assert figures is not None
        solutions, low, high, seconds, exact = figures
        return Estimate(solutions=solutions, low=low, high=high, seconds=seconds, exact=exact)

    def prove(self, **settings: Unpack[Settings]) -> Proof | None:
        """Weights that show that there is no solution; `None` if there is one, or only a search shows it."""
        found = self._search("proof", settings).outcome().proof
        if found is None:
            return None
        (modulus, on_items, on_sums), (items, sums) = found, self._names()
        # No option can be taken twice, so a proof holds as well without the weight of an option's own item.
        weights = {items[at]: weight for at, weight in on_items if not isinstance(items[at], OwnItem)}
        return Proof(modulus=modulus, items=weights, sums={sums[at]: weight for at, weight in on_sums})

    def conflict(self, **settings: Unpack[Settings]) -> Conflict | None:
        """A minimal set of items and sums that clash, under `include` and `exclude`; `None` if there is a solution."""
        found = self._search("conflict", settings).outcome().conflict
        if found is None:
            return None
        (of_items, of_sums, minimal), (items, sums) = found, self._names()
        clashing = [items[at] for at in of_items if not isinstance(items[at], OwnItem)]
        return Conflict(items=clashing, sums=[sums[at] for at in of_sums], minimal=minimal)

    def certify(self, path: str | os.PathLike[str], **settings: Unpack[Settings]) -> bool:
        """If there is no solution, writes a proof of that to `path` and returns true. Otherwise it writes nothing.

        VeriPB checks the proof against `to_opb`, with the same `include` and `exclude`. The file appears only once it
        is complete, and replaces nothing but another proof. Raises `OSError` if it cannot be written.
        """
        return self._search("certificate", settings, certificate=os.fsdecode(path)).outcome().total == 0

    def explain(self, **settings: Unpack[Settings]) -> str:
        """The steps to a solution, or why there is none, as text. It numbers options from 1, as the command does."""
        return self._search("explanation", settings).outcome().text

    def to_dlx(self) -> str:
        """The matrix in Knuth's format, which the `gavotte` command reads."""
        return self._model().to_dlx()

    def to_opb(self, *, include: Iterable[Hashable] | None = None, exclude: Iterable[Hashable] | None = None) -> str:
        """A formula for pseudo-Boolean solvers with the same solutions, in which variable N is option N, from 1."""
        return self._model().to_opb(self._indices(include), self._indices(exclude))

    def _solution(self) -> Callable[[list[int]], Solution]:
        """It holds on to today's model, since a problem may grow while a generator runs."""
        cost, label = self._model().cost, self._label
        return lambda own: Solution(own, list(map(label, own)), exact(cost(own)), self._drawing(own))

    def _indices(
        self, labels: Iterable[Hashable] | None, usage: str = "`include` and `exclude` take lists"
    ) -> list[int]:
        if isinstance(labels, str):
            raise ValueError(f"{usage} of labels; write [{labels!r}]")
        indices = []
        for label in () if labels is None else labels:
            if (index := self._index(label)) is None:
                raise ValueError(f"no option has the label {label!r}; {usage} of labels")
            indices.append(index)
        return indices

    def _search(
        self,
        question: str,
        settings: Settings,
        limit: SupportsIndex | None = None,
        distinct: bool = False,
        placed: Sequence[str] = (),
        **steering: Any,
    ) -> Search:
        for unknown in settings.keys() - Settings.__optional_keys__:
            raise TypeError(f"unexpected keyword argument {unknown!r}")
        return Search(
            self._model(),
            question,
            limit=limit,
            distinct=distinct,
            include=self._indices(settings.get("include")),
            exclude=self._indices(settings.get("exclude")),
            placed=placed,
            threads=settings.get("threads"),
            time_limit=settings.get("time_limit"),
            seed=settings.get("seed"),
            solution=self._solution(),
            **steering,
        )
