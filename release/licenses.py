"""`licenses.py MANIFEST TARGET` prints the licences of the other crates that a build for that target holds."""

import json
import subprocess
import sys
from collections import defaultdict
from pathlib import Path

NOTICES = ("LICENSE", "LICENCE", "COPYING", "COPYRIGHT", "NOTICE", "UNLICENSE")


def cargo(manifest: str, *words: str) -> str:
    return subprocess.check_output(["cargo", *words, "--locked", "--quiet", "--manifest-path", manifest], text=True)


def notices_in(folder: Path) -> list[str]:
    files = (file for entry in folder.iterdir() if entry.name.upper().startswith(NOTICES) for file in within(entry))
    return [file.read_text(errors="replace").strip() for file in sorted(files)]


def within(entry: Path) -> list[Path]:
    return list(entry.iterdir()) if entry.is_dir() else [entry]


def main(manifest: str, target: str) -> None:
    tree = cargo(manifest, "tree", "--edges", "normal,no-proc-macro", "--prefix", "none", "--target", target)
    linked = {" ".join(line.split()[:2]) for line in tree.splitlines()}
    metadata = json.loads(cargo(manifest, "metadata", "--format-version", "1", "--filter-platform", target))

    print("Gavotte holds Rust's standard library (MIT OR Apache-2.0) and these crates. Their notices follow.\n")
    holders: dict[str, list[str]] = defaultdict(list)
    for package in metadata["packages"]:
        name = f"{package['name']} v{package['version']}"
        if name in linked and package["source"]:
            print(f"{name}: {package['license']}")
            for notice in notices_in(Path(package["manifest_path"]).parent):
                holders[notice].append(name)
    for notice, names in holders.items():
        print(f"\n{'=' * 80}\n{', '.join(names)}\n\n{notice}")


if __name__ == "__main__":
    main(*sys.argv[1:])
