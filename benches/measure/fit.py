"""Fits the portfolio's shares and the planner's thresholds on some families, and judges them on others.

It changes one number at a time, by a factor up and down, and keeps a change that gains enough (coordinate descent).
It prints the factors to apply in `src/solver/tuning.rs` and `src/solver/portfolio/shares.rs`, what doing without each
member would cost, and the numbers that made no difference. Run it on a quiet machine.
"""

import argparse
import json
import os
import subprocess
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import geometric_mean

from families import TO_FIT, TO_JUDGE, Family
from timing import HERE, built

KINDS = ("crowded", "sparse", "coloured", "sums")
MEMBERS = (
    "declared", "file_order", "weights", "local_search", "weighted_restarts", "urgent_restarts", "cdcl", "symmetry",
    "branch_and_cut",
)  # fmt: skip
THRESHOLDS = {
    "first_turn": KINDS, "shortest_turn": KINDS, "steps_before_twins": ("sparse", "coloured"),
    "conflicts_before_restarting": ("sparse", "coloured"), "probing_steps": ("sparse", "count"),
    "restart_nodes": ("crowded", "sums"), "hunting_steps_when_dense": ("crowded", "coloured"),
    "share_beyond_estimate": ("crowded", "coloured"), "quick_steps": ("count",), "sweep_lead": ("count",),
    "shortest_trial": ("count",), "shortest_sparse_trial": ("count",), "share_for_symmetry": ("count",),
    "share_for_hunting": ("count",), "steps_for_backbone": ("count",),
}  # fmt: skip
STEP = 3
# Shuffled searches are noisy, so a change must shorten the families that it bears on by this much.
LEAST_GAIN = 1.06
# Nobody waits for less than this, in seconds. A run that is stopped counts as this many times its limit.
INSTANT, PENALTY = 0.01, 2

Factors = dict[str, float]


class Bench:
    def __init__(self, families: dict[str, Family], folder: Path, seeds: int, limit: float) -> None:
        self.families, self.limit = families, limit
        self.program = os.environ.get("GAVOTTE") or built(HERE.parents[1] / "Cargo.toml", "--features", "fit")
        self.files = {name: [folder / f"{name} {seed}.dlx" for seed in range(seeds)] for name in families}
        for name, paths in self.files.items():
            for seed, path in enumerate(paths):
                if not path.exists():
                    matrix = families[name].make(seed)
                    path.write_text((matrix if families[name].keeps_order else matrix.shuffled(seed)).to_dlx())

    def seconds(self, name: str, path: Path, factors: Factors) -> float:
        verb = "count" if self.families[name].kind == "count" else "solve"
        command = [self.program, verb, str(path), "--threads", "1", "--time-limit", str(self.limit)]
        start = time.perf_counter()
        tuning = {"GAVOTTE_TUNING": json.dumps([*factors.items()])}
        ended = subprocess.run(command, env=tuning, capture_output=True, text=True, check=False)
        if ended.returncode not in (0, 1, 3):
            raise RuntimeError(f"{command} failed: {ended.stderr}")
        seconds = time.perf_counter() - start
        return INSTANT + (seconds if seconds < self.limit else PENALTY * self.limit)

    def times(self, factors: Factors, kinds: tuple[str, ...] = (*KINDS, "count")) -> dict[str, float]:
        """For each family of these kinds, the geometric mean of its seconds."""
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            runs = {
                name: [pool.submit(self.seconds, name, path, factors) for path in paths]
                for name, paths in self.files.items()
                if self.families[name].kind in kinds
            }
            return {name: geometric_mean(run.result() for run in own) for name, own in runs.items()}


def gain(before: dict[str, float], after: dict[str, float]) -> float:
    return geometric_mean(before[name] / after[name] for name in after)


def share(member: str, kind: str) -> str:
    return f"/shares/{member}/by_kind/{KINDS.index(kind)}"


def fit(bench: Bench, only: str) -> Factors:
    numbers: dict[str, tuple[str, ...]] = {share(member, kind): (kind,) for member in MEMBERS for kind in KINDS}
    numbers |= {f"/{name}": kinds for name, kinds in THRESHOLDS.items()}
    factors: Factors = {}
    best = bench.times(factors)
    for number, kinds in numbers.items():
        if only in number:
            trials = {step: bench.times(factors | {number: step}, kinds) for step in (STEP, 1 / STEP)}
            gains = {step: gain(best, times) for step, times in trials.items()}
            step = max(gains, key=gains.__getitem__)
            if gains[step] >= LEAST_GAIN:
                factors[number] = step
                best |= trials[step]
            verdict = f"times {step:.2g}" if number in factors else "kept"
            print(f"{number:40} up {gains[STEP]:.2f}  down {gains[1 / STEP]:.2f}  {verdict}", flush=True)
    return factors


def weigh_members(bench: Bench, factors: Factors, only: str) -> None:
    """One that no family misses earns nothing."""
    whole = bench.times(factors, KINDS)
    for member in (member for member in MEMBERS if only in share(member, KINDS[0])):
        without = bench.times(factors | {share(member, kind): 1e-9 for kind in KINDS}, KINDS)
        loss, name = max((without[name] / whole[name], name) for name in whole)
        print(f"without {member:18} {gain(without, whole):.2f} times as long; {loss:.1f} on {name}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=12, help="instances of each family")
    parser.add_argument("--limit", type=float, default=1, help="seconds for one run")
    parser.add_argument("--only", default="", help="fit only the numbers with this in their names")
    parser.add_argument("--folder", type=Path, help="keep the instances here, for the next run")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = arguments.folder or Path(scratch)
        fitted, unseen = (Bench(group, folder, arguments.seeds, arguments.limit) for group in (TO_FIT, TO_JUDGE))
        factors = fit(fitted, arguments.only)
        weigh_members(fitted, factors, arguments.only)
        for title, bench in (("Fitted on", fitted), ("Never seen", unseen)):
            before, after = bench.times({}), bench.times(factors)
            print(f"{title}: {gain(before, after):.2f} times as fast")
            for name in before:
                print(f"  {name:28}{before[name] - INSTANT:7.3f} s{after[name] - INSTANT:7.3f} s")


if __name__ == "__main__":
    main()
