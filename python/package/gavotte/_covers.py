"""Plain problems in one call, with the arguments of the `xcover` package."""

import sys
from collections.abc import Callable, Generator, Hashable, Iterable, Mapping
from functools import partial
from itertools import pairwise
from typing import Any, Literal

from . import _core
from ._problem import with_colored
from ._search import Search

ONCE = (1, 1)


def covers(
    options: Iterable[Iterable[Hashable]],
    primary: Iterable[Hashable] | None = None,
    secondary: Iterable[Hashable] | None = None,
    colored: bool = False,
    *,
    threads: int | None = None,
    time_limit: float | None = None,
) -> Generator[list[int], None, None]:
    """Yields each solution as the ascending indices of its options, from 0.

    An option is a collection of items, which are any hashable values. A solution covers each `primary` item
    exactly once, and each `secondary` item at most once. If one of the two is not given, it is all the other items;
    if neither is, all are primary. With `colored`, `"x:red"` is the secondary item `"x"` in a colour, and any number
    of options may share it if they agree. An option without a primary item is in no solution.

    Raises `ValueError` at once for a bad option, and `TimeLimitError` after `time_limit` seconds from the first
    `next`. `threads` defaults to all cores, and never changes the solutions or their order.
    """
    if isinstance(options, Mapping):
        raise ValueError("the options are a mapping; give its values, or make a `Problem` of it")
    items: dict[Hashable, tuple[int, int] | None] = dict.fromkeys(() if primary is None else primary, ONCE)
    for item in () if secondary is None else secondary:
        if items.setdefault(item, None) is not None:
            raise ValueError(f"{item!r} is both primary and secondary")
    inferred: Literal["primary", "secondary"] | None = (
        "primary" if primary is None else "secondary" if secondary is None else None
    )
    extras: dict[int, Any] = {}
    if colored:
        options = [_uncolored(index, option, items, extras) for index, option in enumerate(options)]
        if secondary is None:
            items = with_colored(items, extras)
    build = partial(_core.build, items, {}, list(options), extras, inferred, "option {}".format)
    try:
        model, _ = build(is_named=False)
    except ValueError as mistake:
        raise _with_names(build) or mistake from None
    return Search(model, "solutions", threads=threads, time_limit=time_limit).solutions(lambda found: found)


def _with_names(build: Callable[..., object]) -> ValueError | None:
    """The same mistake, told with the items' names. Those cost as much as a small search, so they wait for this."""
    try:
        build(is_named=True)
    except ValueError as mistake:
        return mistake
    return None


def _uncolored(
    index: int, option: Iterable[Hashable], declared: dict[Hashable, Any], extras: dict[int, Any]
) -> Iterable[Hashable]:
    """Moves the option's coloured items to its extras."""
    if not isinstance(option, Iterable):
        return option
    plain, colors = [], []
    for item in option:
        if isinstance(item, str) and ":" in item and item not in declared:
            colors.append(tuple(item.split(":", 1)))
        else:
            plain.append(item)
    extras[index] = (colors, [], None)
    return plain


def covers_bool(
    matrix: Iterable[Iterable[Any]], *, threads: int | None = None, time_limit: float | None = None
) -> Generator[list[int], None, None]:
    """Like `covers`, for a matrix of 0 and 1: its rows are the options, and its columns are all primary.

    The matrix is nested lists, or a NumPy array of any layout.
    """
    numpy = sys.modules.get("numpy")
    is_array = numpy is not None and isinstance(matrix, numpy.ndarray)
    options, columns = _of_array(numpy, matrix) if is_array else _of_lists(matrix)
    return covers(options, range(columns), threads=threads, time_limit=time_limit)


def _not_a_bit(row: int, column: int, value: object) -> ValueError:
    return ValueError(f"option {row}: column {column} is {value!r}, not 0 or 1")


def _of_array(numpy: Any, array: Any) -> tuple[list[list[int]], int]:
    if array.ndim != 2:
        raise ValueError(f"a matrix has 2 dimensions, not {array.ndim}")
    (rows, columns), values = array.shape, numpy.asarray(array).ravel()
    places = numpy.flatnonzero(values if values.dtype == bool else values != 0)
    for place in places[values[places] != 1][:1].tolist():
        raise _not_a_bit(place // columns, place % columns, values[place : place + 1].tolist()[0])
    ones, starts = (places % max(columns, 1)).tolist(), places.searchsorted(numpy.arange(rows + 1) * columns).tolist()
    return [ones[start:end] for start, end in pairwise(starts)], columns


def _of_lists(matrix: Iterable[Iterable[Any]]) -> tuple[list[list[int]], int]:
    options, columns = [], None
    for index, row in enumerate(matrix):
        if not isinstance(row, Iterable):
            raise ValueError(f"option {index}: {row!r} is not a row")
        values = list(row)
        if columns not in (None, len(values)):
            raise ValueError(f"option {index}: it has {len(values)} columns, and those before have {columns}")
        columns, ones = len(values), [column for column, value in enumerate(values) if value != 0]
        for column in (column for column in ones if values[column] != 1):
            raise _not_a_bit(index, column, values[column])
        options.append(ones)
    return options, columns or 0
