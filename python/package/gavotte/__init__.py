"""A fast exact-cover solver, with colours, multiplicities, sums and costs.

`covers` and `covers_bool` list the solutions of a plain problem. A `Problem` has everything else, and `load`
reads a puzzle file.

>>> sorted(covers([["a", "b"], ["c"], ["a"], ["b", "c"]]))
[[0, 1], [2, 3]]
"""

from . import _core
from ._covers import covers, covers_bool
from ._problem import Problem
from ._puzzle import Bone, Digit, Piece, Puzzle, load, load_all
from ._questions import Settings
from ._results import Conflict, Estimate, Hint, Proof, Solution, TimeLimitError

__version__ = _core.VERSION
__all__ = [
    "Bone",
    "Conflict",
    "Digit",
    "Estimate",
    "Hint",
    "Piece",
    "Problem",
    "Proof",
    "Puzzle",
    "Settings",
    "Solution",
    "TimeLimitError",
    "covers",
    "covers_bool",
    "load",
    "load_all",
]
