"""Runs clang-tidy on each source file that changed, or whose headers did, since it last passed.

Usage: tidy.py CACHE BUILD... [-- FILE...]
A file is checked with the flags of the first build folder that compiles it.
"""

import hashlib
import json
import os
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent


@dataclass(frozen=True)
class Unit:
    source: Path
    build: Path
    flags: list[str]


def output_of(command: list[str], folder: Path = ROOT) -> str:
    return subprocess.run(command, cwd=folder, check=True, stdout=subprocess.PIPE, text=True).stdout


def find_units(builds: list[Path]) -> list[Unit]:
    units: dict[Path, Unit] = {}
    for build in builds:
        for entry in json.loads((build / "compile_commands.json").read_text()):
            source, words = Path(entry["file"]), shlex.split(entry["command"])
            units.setdefault(source, Unit(source, build.resolve(), words[: words.index("-o")]))
    return list(units.values())


def fingerprint(unit: Unit, settings: str) -> str:
    """Covers the flags and every file of ours that the unit reads, wherever the checkout lies."""
    digest = hashlib.sha256((settings + " ".join(unit.flags).replace(str(ROOT), "")).encode())
    rule = output_of([*unit.flags, "-MM", str(unit.source)], unit.build)
    for name in shlex.split(rule.replace("\\\n", " "))[1:]:
        digest.update((unit.build / name).read_bytes())
    return digest.hexdigest()


def passes(unit: Unit, cache: Path, settings: str) -> bool:
    mark = cache / fingerprint(unit, settings)
    if mark.exists():
        return True
    result = subprocess.run(
        ["clang-tidy", "--quiet", "--extra-arg=-w", "-p", unit.build, unit.source],
        check=False,
        capture_output=True,
        text=True,
    )
    if result.returncode != 0:
        print(result.stdout or result.stderr, flush=True)
        return False
    mark.touch()
    return True


def main() -> int:
    words = [*sys.argv[1:], "--"]
    cache, *builds = map(Path, words[: words.index("--")])
    chosen = {Path(name).resolve() for name in words[words.index("--") + 1 : -1]}
    cache.mkdir(parents=True, exist_ok=True)
    version = output_of(["clang-tidy", "--version"]).split("\n")[0]
    settings = version + (ROOT / ".clang-tidy").read_text()
    units = [unit for unit in find_units(builds) if not chosen or unit.source in chosen]
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        results = list(pool.map(lambda unit: passes(unit, cache, settings), units))
    print(f"clang-tidy: {sum(results)} of {len(results)} files are clean")
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
