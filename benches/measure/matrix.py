"""An exact-cover problem as plain data, which every solver here is given."""

import random
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace


@dataclass(frozen=True)
class Option:
    items: tuple[str, ...]
    colours: Mapping[str, object]
    amounts: Mapping[str, int]
    cost: int | None = None


@dataclass
class Matrix:
    """An item is declared by its first use: as secondary if its name starts with `_`, and else as primary."""

    options: list[Option] = field(default_factory=list)
    bounds: dict[str, tuple[int, int]] = field(default_factory=dict)
    secondary: dict[str, None] = field(default_factory=dict)
    sums: dict[str, tuple[int, int]] = field(default_factory=dict)

    def require(self, items: Iterable[str], low: int = 1, high: int = 1) -> "Matrix":
        self.bounds.update(dict.fromkeys(items, (low, high)))
        return self

    def add(self, *items: str, colours: Mapping[str, object] | None = None, **amounts: int) -> None:
        for item in (*items, *(colours or ())):
            if item.startswith("_"):
                self.secondary[item] = None
            else:
                self.bounds.setdefault(item, (1, 1))
        self.options.append(Option(items, colours or {}, amounts))

    def priced(self, seed: int) -> "Matrix":
        """With a cost from 1 to 100 on each option."""
        draw = random.Random(seed)
        return replace(self, options=[replace(option, cost=draw.randint(1, 100)) for option in self.options])

    def shuffled(self, seed: int) -> "Matrix":
        draw = random.Random(seed)
        bounds = dict(draw.sample([*self.bounds.items()], len(self.bounds)))
        return replace(self, options=draw.sample(self.options, len(self.options)), bounds=bounds)

    def has_costs(self) -> bool:
        return self.options[0].cost is not None

    def to_dlx(self) -> str:
        def declared(ranges: Mapping[str, tuple[int, int]]) -> str:
            return " ".join(
                name if low == high == 1 else f"{low}:{high}|{name}" for name, (low, high) in ranges.items()
            )

        sums = " ".join(f"{low}:{high}|{name}" for name, (low, high) in self.sums.items())
        lines = [f"{declared(self.bounds)} | {' '.join(self.secondary)}" + (f" | {sums}" if sums else "")]
        for option in self.options:
            terms = [f"{name}:{value}" for name, value in {**option.colours, **option.amounts}.items()]
            lines.append(" ".join([*option.items, *terms, *([] if option.cost is None else [f"|{option.cost}"])]))
        return "\n".join(lines) + "\n"
