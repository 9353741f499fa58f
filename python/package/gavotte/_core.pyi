from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import Any, Final, Literal, Self, final

__all__ = ["VERSION", "Model", "Outcome", "Search", "build", "read"]

VERSION: Final[str]

@final
class Model:
    @property
    def title(self) -> str | None: ...
    def __len__(self) -> int: ...
    def names(self) -> tuple[list[str], list[str]]: ...
    def cost(self, indices: Sequence[int]) -> str | None: ...
    def laid(self, index: int) -> str: ...
    def describe(self, index: int) -> str: ...
    def labels(self) -> list[str] | None: ...
    def is_matrix(self) -> bool: ...
    def to_dlx(self) -> str: ...
    def to_opb(self, include: Sequence[int], exclude: Sequence[int]) -> str: ...
    def draw(self, solution: Sequence[int] | None, as_svg: bool) -> str: ...

@final
class Outcome:
    stop: Final[tuple[bool, str] | None]
    unwritten: Final[str | None]
    total: Final[int]
    by_option: Final[list[int]]
    best_so_far: Final[list[list[int]]]
    bound: Final[str | None]
    conflict: Final[tuple[list[int], list[int], bool] | None]
    proof: Final[tuple[int, list[tuple[int, int]], list[tuple[int, int]]] | None]
    estimate: Final[tuple[float | None, float, float, float | None, int | None] | None]
    text: Final[str]
    json: Final[str]

@final
class Search:
    def __new__(
        cls,
        model: Model,
        question: str,
        limit: int | None,
        distinct: bool,
        include: Sequence[int],
        exclude: Sequence[int],
        placed: Sequence[str],
        threads: int | None,
        time_limit: float | None,
        seed: int | None,
        gap: float,
        start: Sequence[int] | None,
        certificate: str | None,
        watcher: Callable[[list[int], str | None], object] | None,
    ) -> Self: ...
    def __iter__(self) -> Self: ...
    def __next__(self) -> list[int]: ...
    def orbit(self) -> int | None: ...
    def finish(self) -> Outcome: ...

def build(
    items: dict[Hashable, tuple[int, int] | None],
    sums: dict[Hashable, tuple[int | str, int | str]],
    options: Iterable[Iterable[Hashable]],
    extras: dict[int, tuple[list[tuple[Any, Any]], list[tuple[Any, int | str]], int | str | None]],
    inferred: Literal["primary", "secondary"] | None,
    describe: Callable[[int], str],
    is_named: bool,
) -> tuple[Model, list[Hashable], list[int]]: ...
def read(
    bytes: bytes,
    extension: str,
    format: str | None,
    level: str | None,
    size: tuple[int, int] | None,
    cover: str | None,
    leave: list[str],
) -> tuple[list[Model], list[str]]: ...
