"""Puzzles from files, in any format that the command reads."""

import contextlib
import json
import os
import warnings
from collections.abc import Callable, Hashable, Iterable, Sequence
from functools import cached_property, partial
from typing import IO, Any, Literal, NamedTuple, Unpack

from . import _core
from ._questions import Questions, Settings
from ._results import Hint

Source = str | os.PathLike[str] | IO[str] | IO[bytes]
Level = Literal["easy", "medium", "hard"]
Cover = Literal["exactly", "at-least", "at-most"]
Labels = str | int | Iterable[str | int]


class Bone(NamedTuple):
    """A bone on two cells, each a row and a column from 0. The pips are in the order of the cells."""

    cells: tuple[tuple[int, int], ...]
    pips: tuple[int, ...]


class Digit(NamedTuple):
    """A digit in a cell, which is a row and a column from 0."""

    cell: tuple[int, int]
    digit: int


class Piece(NamedTuple):
    """A piece on its cells, each a row, a column and in a solid a layer, from 0."""

    name: str
    cells: tuple[tuple[int, ...], ...]


class Puzzle(Questions):
    """A puzzle that `load` has read. It draws itself, in `print` and in a notebook.

    The label of an option is a `Bone` on a board, a `Digit` in a grid, a `Piece` in a packing. In a table or a model
    that gives each option a name of its own it is that name, and otherwise its index from 0. A matrix may also have
    options for a shared sum, a cage's combination or a gap; no answer shows those.
    """

    def __init__(self, model: _core.Model) -> None:
        """Private: use `load`."""
        self._loaded = model
        self._labels: dict[int, Hashable] = {}

    @property
    def title(self) -> str | None:
        """That of a puzzle file, or the date and the level of a day of Pips."""
        return self._loaded.title

    def hint(self, placed: Iterable[Bone | Digit | Piece | str] = (), **settings: Unpack[Settings]) -> Hint:
        """The easiest next move and why, or the fewest moves to take back.

        `placed` are the moves so far, as labels or in words such as "7 in r5c2". They may break any rule.
        """
        if isinstance(placed, str | Bone | Digit | Piece):
            raise ValueError(f"`placed` takes a list of moves; write [{placed!r}]")
        outcome = self._search("hint", settings, placed=list(map(_in_words, placed))).outcome()
        told = json.loads(outcome.json)
        move = next((told[noun] for noun in ("bone", "piece", "option") if noun in told), told)
        return Hint(
            status=told["status"],
            move=self._told(move) if told["status"] == "move" else None,
            forced=told.get("forced", False),
            take_back=tuple(map(self._told, told.get("take_back", ()))),
            reasons=tuple(told["reasons"]),
            _text=outcome.text.rstrip("\n"),
        )

    def to_svg(self) -> str:
        """The unsolved puzzle as a whole SVG document."""
        return self._loaded.draw(None, True)

    _repr_svg_ = to_svg

    def __str__(self) -> str:
        return self._loaded.draw(None, False).rstrip("\n")

    def __repr__(self) -> str:
        return f"<Puzzle {f'{self.title!r} ' if self.title else ''}of {len(self._loaded)} options>"

    def _model(self) -> _core.Model:
        return self._loaded

    def _label(self, index: int) -> Hashable:
        if self._loaded.is_matrix():
            return self._names_of_options[index] if self._names_of_options else index
        if index not in self._labels:
            self._labels[index] = self._laid(index)
        return self._labels[index]

    @cached_property
    def _names_of_options(self) -> list[str]:
        names = self._loaded.labels() or []
        return names if len(set(names)) == len(names) else []

    def _told(self, move: Any) -> Hashable:
        """The label of a move in JSON. An option of a matrix is told by its number."""
        return self._label(move - 1) if isinstance(move, int) else _move(move)

    def _laid(self, index: int) -> Hashable:
        match json.loads(self._loaded.laid(index)):
            case {"bones": []} | {"pieces": []}:
                return None
            case {"bones": [part]} | {"pieces": [part]}:
                return _move(part)
            case {"grid": rows}:
                cells = ((row, column) for row, line in enumerate(rows) for column in range(len(line)))
                return next((Digit((r, c), rows[r][c]) for r, c in cells if rows[r][c] is not None), None)
        return self._loaded.describe(index)

    @cached_property
    def _by_label(self) -> dict[Hashable, int]:
        labels = enumerate(map(self._label, range(len(self._loaded))))
        return {_in_any_order(label): index for index, label in labels if label is not None}

    def _index(self, label: Hashable) -> int | None:
        return self._by_label.get(_in_any_order(label))

    def _names(self) -> tuple[Sequence[Hashable], Sequence[Hashable]]:
        return self._loaded.names()

    def _drawing(self, options: list[int]) -> Callable[[bool], str]:
        return partial(self._loaded.draw, tuple(options))


def _move(told: Any) -> Hashable:
    """The label of a bone, a piece or a digit in JSON."""
    match told:
        case {"pips": pips, "cells": cells}:
            return Bone(tuple(map(tuple, cells)), tuple(pips))
        case {"name": name, "cells": cells}:
            return Piece(name, tuple(map(tuple, cells)))
    return Digit(tuple(told["cell"]), told["digit"])


def _in_words(move: Bone | Digit | Piece | str) -> str:
    def named(cell: Sequence[int]) -> str:
        return "".join(f"{axis}{place + 1}" for axis, place in zip("rcl", cell, strict=False))

    match move:
        case Bone(cells, pips):
            return f"{pips[0]}-{pips[1]} on {' '.join(map(named, cells))}"
        case Piece(name, cells):
            return f"{name} on {' '.join(map(named, cells))}"
        case Digit(cell, digit):
            return f"{digit} in {named(cell)}"
    return move


def _in_any_order(label: Hashable) -> Hashable:
    match label:
        case Bone(cells, pips):
            return frozenset(zip(map(tuple, cells), pips, strict=True))
        case Piece(name, cells):
            return name, frozenset(map(tuple, cells))
        case Digit(cell, digit):
            return tuple(cell), digit
    return label


def load_all(
    source: Source,
    *,
    format: str | None = None,
    level: Level | None = None,
    size: tuple[int, int] | None = None,
    cover: Cover | None = None,
    leave: Labels = (),
) -> list[Puzzle]:
    """Reads all the puzzles from a path or an open file; `io.StringIO` makes one of text.

    The `format`, the command's `--input`, is otherwise told by the extension or the content. `level` picks one from a
    day of Pips, `size` is the rows and columns of a layout, and `cover` says how often the items of a bare matrix or
    a table are covered. `leave` has the labels of a packing's cells that must stay open. Bad input raises `ValueError`
    with its line, and what is only doubtful gives a warning.
    """
    return _read(source, format, level, size, cover, leave)


def _read(
    source: Source,
    format: str | None,
    level: Level | None,
    size: tuple[int, int] | None,
    cover: Cover | None,
    leave: Labels,
) -> list[Puzzle]:
    labels = [str(leave)] if isinstance(leave, str | int) else list(map(str, leave))
    with open(source, "rb") if isinstance(source, str | os.PathLike) else contextlib.nullcontext(source) as file:
        content, name = file.read(), str(getattr(file, "name", "<text>"))
    content = content.encode() if isinstance(content, str) else content
    try:
        models, notes = _core.read(content, os.path.splitext(name)[1], format, level, size, cover, labels)
    except ValueError as error:
        raise ValueError(f"{name}: {error}") from None
    for note in notes:
        warnings.warn(f"{name}: {note}", stacklevel=3)
    return [Puzzle(model) for model in models]


def load(
    source: Source,
    *,
    format: str | None = None,
    level: Level | None = None,
    size: tuple[int, int] | None = None,
    cover: Cover | None = None,
    leave: Labels = (),
) -> Puzzle:
    """Like `load_all`, for a file with just one puzzle."""
    puzzles = _read(source, format, level, size, cover, leave)
    if len(puzzles) != 1:
        raise ValueError(f"there are {len(puzzles)} puzzles, not one; use `load_all`, or for Pips give a `level`")
    return puzzles[0]
