"""What questions answer with."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Any, Literal, overload


class Solution(Sequence[Any]):
    """The labels of a solution's options. That of a loaded puzzle draws itself, in `print` and in a notebook.

    options: their indices, from 0 in the order in which they were added.
    cost: exactly what they cost together, as an `int` or a `Decimal`, or `None` if the problem has no costs.
    bound: `None` unless it is only the best so far. Then no solution that was not given before it costs less than this.
    orbit: with `distinct`, how many solutions its class has, and otherwise `None`.
    """

    __slots__ = ("_draw", "_labels", "bound", "cost", "options", "orbit")

    def __init__(
        self, options: list[int], labels: list[Any], cost: int | Decimal | None, draw: Callable[[bool], str] | None
    ) -> None:
        """Private: solutions come from questions."""
        self.options, self.cost = options, cost
        self.bound: int | Decimal | None = None
        self.orbit: int | None = None
        self._labels, self._draw = labels, draw

    @overload
    def __getitem__(self, place: int) -> Any: ...
    @overload
    def __getitem__(self, place: slice) -> list[Any]: ...
    def __getitem__(self, place: int | slice) -> Any:
        return self._labels[place]

    def __len__(self) -> int:
        return len(self._labels)

    def __iter__(self) -> Iterator[Any]:
        return iter(self._labels)

    def __bool__(self) -> bool:
        """Even a solution without options is one."""
        return True

    def __eq__(self, other: object) -> bool:
        return self._labels == other._labels if isinstance(other, Solution) else NotImplemented

    def __hash__(self) -> int:
        return hash(tuple(self._labels))

    def __reduce__(self) -> tuple[Any, ...]:
        """A pickled solution leaves its puzzle behind, and so its drawing."""
        slots = {"bound": self.bound, "orbit": self.orbit}
        return Solution, (self.options, self._labels, self.cost, None), (None, slots)

    def __repr__(self) -> str:
        known = {"cost": self.cost, "bound": self.bound}
        return f"Solution({self._labels!r}{''.join(f', {name}={n}' for name, n in known.items() if n is not None)})"

    def __str__(self) -> str:
        return self._draw(False).rstrip("\n") if self._draw else repr(self)

    def to_svg(self) -> str:
        """A whole SVG document. Only the solution of a loaded puzzle has one."""
        if not self._draw:
            raise ValueError("only the solution of a loaded puzzle can be drawn")
        return self._draw(True)

    def _repr_svg_(self) -> str | None:
        return self._draw(True) if self._draw else None


@dataclass(frozen=True, kw_only=True)
class Estimate:
    """Roughly how many `solutions` there are, from random dives.

    solutions: the best guess, or `None` if the dives disagree too much for one.
    low, high: a 95% interval. Without a best guess, `high` is infinite.
    seconds: roughly what `count` would take, or `None` if there is no telling.
    exact: the number itself, if there was time to count.
    """

    solutions: float | None
    low: float
    high: float
    seconds: float | None
    exact: int | None

    def __repr__(self) -> str:
        return f"Estimate({', '.join(f'{name}={_shown(value)}' for name, value in vars(self).items())})"


def _shown(value: object) -> str:
    """Python refuses to print an `int` of more than 4,300 digits, and can be set to refuse one of 641."""
    return f"<about {Decimal(value):.3e}>" if isinstance(value, int) and value >= 10**640 else repr(value)


@dataclass(frozen=True, kw_only=True)
class Proof:
    """Weights that show that there is no solution. They have passed the library's independent check.

    An option weighs what its items weigh, plus each sum's weight times its amount; what is left out weighs 0. With
    a `modulus` above 1, every option weighs a multiple of it, and a solution would not. With 0, every set of
    options weighs more than the bounds allow.
    """

    modulus: int
    items: dict[Any, int]
    sums: dict[Any, int]


@dataclass(frozen=True, kw_only=True)
class Conflict:
    """Items and sums that have no solution by themselves, whatever happens to all the others.

    minimal: whether there is a solution if any one of them is dropped too. Only the time limit leaves that open.
    """

    items: list[Any]
    sums: list[Any]
    minimal: bool


@dataclass(frozen=True, kw_only=True)
class Hint:
    """What to do next. It prints as `gavotte hint` tells it.

    status: whether there is a `move`, something to `take_back`, nothing left to do, or no solution at all.
    forced: whether the move is in every solution from here.
    reasons: sentences, perhaps none.
    """

    status: Literal["move", "stuck", "solved", "unsolvable"]
    move: Any | None
    forced: bool
    take_back: tuple[Any, ...]
    reasons: tuple[str, ...]
    _text: str = field(repr=False, compare=False)

    def __str__(self) -> str:
        return self._text


class TimeLimitError(TimeoutError):
    """The time limit ran out before the answer was known. A search for the cheapest also tells:

    best: the cheapest solution that was met but not given yet, if any.
    bound: no solution that was not given yet costs less.
    """

    best: Solution | None = None
    bound: int | Decimal | None = None
