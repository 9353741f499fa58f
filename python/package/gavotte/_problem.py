"""A problem of the user's own making."""

import numbers
import operator
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from decimal import Decimal
from typing import Any, SupportsIndex

from . import _core
from ._questions import OwnItem, Questions

Range = SupportsIndex | tuple[SupportsIndex | None, SupportsIndex | None]
Number = SupportsIndex | Decimal | float
Total = Number | tuple[Number | None, Number | None]

# The library's limits, which stand in for an open end.
MOST_TIMES = 10**8
LARGEST_SUM = 10**17


def _whole(value: Any, least: int) -> int:
    if not hasattr(value, "__index__") or not least <= operator.index(value) <= MOST_TIMES:
        raise ValueError(f"times must be a whole number from {least:,} to {MOST_TIMES:,}, not {value!r}")
    return operator.index(value)


def _exact(what: str, value: Any) -> int | str:
    """A number as the library takes it: an `int` if it is whole, and else the text of a decimal."""
    number: int | Decimal | None = None
    if hasattr(value, "__index__"):
        number = operator.index(value)
    elif isinstance(value, Decimal | numbers.Real) and not isinstance(value, numbers.Rational):
        # A float prints as the shortest decimal that gives it back, also one of NumPy's.
        number = decimal if (decimal := Decimal(str(value))).is_finite() else None
    if number is None or not -LARGEST_SUM <= number <= LARGEST_SUM:
        kinds = f"an int, a float or a Decimal from {-LARGEST_SUM:,} to {LARGEST_SUM:,}"
        raise ValueError(f"{what} must be {kinds}, not {value!r}")
    return int(number) if number == int(number) else str(number)


def _ends(what: str, value: object) -> Sequence[object]:
    ends = value if isinstance(value, tuple | list) else (value, value)
    if value is None or len(ends) != 2:
        raise ValueError(f"{what} is {value!r}, neither a number nor a pair (low, high)")
    return ends


def _times(times: Range) -> tuple[int, int]:
    low, high = _ends("times", times)
    least = 0 if low is None else _whole(low, 0)
    return least, MOST_TIMES if high is None else _whole(high, least)


def _total(total: Total) -> tuple[int | str, int | str]:
    low, high = _ends("total", total)
    least = -LARGEST_SUM if low is None else _exact("total", low)
    most = LARGEST_SUM if high is None else _exact("total", high)
    if Decimal(least) > Decimal(most):
        raise ValueError(f"total is {total!r}; put the smaller bound first")
    return least, most


def with_colored(items: dict[Hashable, Any], extras: dict[int, Any]) -> dict[Hashable, Any]:
    """Adds as secondary the items that some option colours."""
    return items | {item: items.get(item) for colors, *_ in extras.values() for item, _ in colors}


class Problem(Questions):
    """An exact-cover problem: a solution is a set of options that covers every item as often as it asks.

    Items, sums, colours and labels are any hashable values. An item that is not declared is primary and covered
    exactly once, or secondary if some option colours it. Declarations and options may come in any order, also
    between questions. A mistake in them raises `ValueError`, at the latest with the next question.

    >>> problem = Problem({"lunch": ["soup", "fish"], "supper": ["fish", "cake"], "tea": ["cake"]})
    >>> problem.solve()
    Solution(['lunch', 'tea'])
    """

    def __init__(self, options: Mapping[Any, Iterable[Hashable]] | Iterable[Iterable[Hashable]] = ()) -> None:
        """Starts with these options, each a collection of items. The keys of a mapping are their labels."""
        self._items: dict[Hashable, tuple[int, int] | None] = {}
        self._sums: dict[Hashable, tuple[int | str, int | str]] = {}
        self._options: list[tuple[Hashable, ...]] = []
        self._extras: dict[int, Any] = {}
        self._labels: list[Hashable] = []
        self._by_label: dict[Hashable, int] = {}
        self._built: tuple[_core.Model, list[Hashable]] | None = None
        for label, items in options.items() if isinstance(options, Mapping) else enumerate(options):
            self.add(items, label=label)

    def primary(self, *items: Hashable, times: Range = 1) -> None:
        """Declares items that are each covered so many times: a number, or `(low, high)` with `None` for no bound."""
        self._declare(self._items, items, _times(times))

    def secondary(self, *items: Hashable) -> None:
        """Declares items that are each covered at most once, or by any number of options in one colour."""
        self._declare(self._items, items, None)

    def sum(self, *names: Hashable, total: Total) -> None:
        """Declares sums, to which a solution's options add this total: a number, or `(low, high)` as in `primary`."""
        self._declare(self._sums, names, _total(total))

    def add(
        self,
        items: Iterable[Hashable],
        *,
        label: Hashable = None,
        colors: Mapping[Any, Hashable] | None = None,
        amounts: Mapping[Any, Number] | None = None,
        cost: Number | None = None,
    ) -> int:
        """Adds an option, and returns its index, which is also its label unless one is given.

        It covers the `items`, and each key of `colors` in that colour. It adds its `amounts` to those sums. Amounts and
        the `cost` may be negative, and are exact: a `float` stands for the decimal that it prints as, so 0.1 and 0.2
        make 0.3. It needs no primary item.
        """
        index = len(self._options)
        label = index if label is None else label
        try:
            if isinstance(items, str | Mapping):
                raise ValueError(f"its items are {items!r}; put them in a list, and colours in `colors`")
            option, colored = tuple(items), dict(colors or {})
            added = [(name, _exact("an amount", amount)) for name, amount in dict(amounts or {}).items()]
            extras = (list(colored.items()), added, None if cost is None else _exact("the cost", cost))
            if len({*option, *colored}) < len(named := [*option, *colored]):
                raise ValueError(f"it has the item {max(named, key=named.count)!r} twice")
            if self._by_label.setdefault(label, index) != index:
                raise ValueError(f"option {self._by_label[label]} has that label too")
        except (TypeError, ValueError) as error:
            raise ValueError(f"{_described(index, label)}: {error}") from None
        if colors or amounts or cost is not None:
            self._extras[index] = extras
        self._options.append(option)
        self._labels.append(label)
        self._built = None
        return index

    def __repr__(self) -> str:
        return f"<Problem of {len(self._options)} options>"

    def __getstate__(self) -> dict[str, Any]:
        """A copy has lists of its own, and builds its own model."""
        return {name: None if name == "_built" else value.copy() for name, value in self.__dict__.items()}

    def _declare(self, declared: dict[Hashable, Any], names: Iterable[Hashable], bounds: object) -> None:
        self._built = None
        for name in names:
            if isinstance(name, Iterator | range) or not isinstance(name, Hashable):
                raise ValueError(f"{name!r} is no name; to declare each one in it, put a * before it")
            if declared.setdefault(name, bounds) != bounds:
                raise ValueError(f"{name!r} is already declared otherwise")

    def _build(self) -> tuple[_core.Model, list[Hashable]]:
        if self._built is None:
            declared = with_colored(self._items, self._extras)
            bounds, options = self._with_primary_items(declared)
            model, items, _ = _core.build(bounds, self._sums, options, self._extras, "primary", self._describe, True)
            for item in items[len(bounds) :]:
                self._check_undeclared(item, declared)
            self._built = model, items
        return self._built

    def _with_primary_items(
        self, declared: dict[Hashable, Any]
    ) -> tuple[dict[Hashable, Any], list[tuple[Hashable, ...]]]:
        """The same problem with a primary item in each option, since a search finds options only through those.

        A secondary item that nothing colours is as good as a primary one that may stay uncovered. Those are tried
        first, because a search branches far better on an item that options share.
        """
        secondary = {item for item, times in declared.items() if times is None}
        colored, bounds, options = with_colored({}, self._extras), declared.copy(), self._options.copy()
        for index, option in enumerate(self._options):
            if secondary.issuperset(option):
                promoted = [item for item in option if item not in colored]
                bounds.update(dict.fromkeys(promoted or [OwnItem(index)], (0, 1)))
                options[index] = option if promoted else (OwnItem(index), *option)
        return bounds, options

    def _check_undeclared(self, item: Hashable, declared: dict[Hashable, Any]) -> None:
        """Refuses to make a primary item of what was surely meant as a sum or a colour."""
        is_colored = isinstance(item, str) and declared.get(item.partition(":")[0], ()) is None
        if is_colored or item in self._sums:
            index = next(index for index, option in enumerate(self._options) if item in option)
            place = "colors" if is_colored else "amounts"
            raise ValueError(f"{self._describe(index)}: {item!r} belongs in `{place}`, or else declare it as an item")

    def _describe(self, index: int) -> str:
        return _described(index, self._labels[index])

    def _model(self) -> _core.Model:
        return self._build()[0]

    def _label(self, index: int) -> Hashable:
        return self._labels[index]

    def _index(self, label: Hashable) -> int | None:
        return self._by_label.get(label)

    def _names(self) -> tuple[Sequence[Hashable], Sequence[Hashable]]:
        return self._build()[1], list(self._sums)


def _described(index: int, label: object) -> str:
    return f"option {index}" if type(label) is int and label == index else f"option {index} ({label!r})"
