#!/usr/bin/env python3
"""Changes Clang's IR at random, and asks an ordinary driver program which changes matter.

It fails if `prove` proves one of those, or if `check` blames fewer than 99% of them.
Usage: bench/mutants/run.py [COUNT] [SEED] [FOLDER FOR THE MISSES]
"""

import itertools
import json
import random
import re
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

from mutations import mutate
from programs import program

HERE = Path(__file__).resolve().parent
UNWINDLE = str(HERE.parents[1] / "build/bin/unwindle")
CLANG = "clang++-22"
FUNCTIONS = 12
ROUNDS = 4
# Clang, but for the case it compiles the mutant.
COMPILER = f"""#!/bin/bash
arguments=()
for each; do
  if [[ $each == *.cpp && " $* " == *" -c "* ]] && grep -qs own0_f "$each"; then
    arguments+=(-x ir "$(dirname "$0")/mutant.ll")
  else
    arguments+=("$each")
  fi
done
exec {CLANG} -Wno-unused-command-line-argument "${{arguments[@]}}"
"""


def run(folder: Path, *command: str, text: str | None = None) -> subprocess.CompletedProcess[str]:
    return subprocess.run(
        command, cwd=folder, input=text, text=True, capture_output=True, check=False
    )


def outputs(folder: Path, name: str, level: str) -> list[str]:
    """One line for each function, or none if the back end cannot take the IR."""
    if run(folder, CLANG, level, "-fuse-ld=lld", name, "driver.o", "table.o").returncode != 0:
        return []
    return run(folder, "./a.out").stdout.splitlines()


def verdicts(folder: Path, *arguments: str) -> dict[str, str]:
    done = run(folder, UNWINDLE, *arguments, "--json", "-j1")
    if not done.stdout:
        sys.exit(done.stderr)
    results = json.loads(done.stdout)["results"]
    return {each["entry"].split("::")[-1]: each["verdict"] for each in results}


def plant(dice: random.Random, folder: Path, original: str) -> tuple[str, list[str]]:
    """One valid change for each function, and how each reads."""
    lines = original.splitlines()
    bodies: list[list[int]] = [[] for _ in range(FUNCTIONS)]
    owner = None
    for at, line in enumerate(lines):
        if line.startswith(("define", "}")):
            owner = re.search(r"own(\d+)_", line)
        elif owner and line.startswith("  "):
            bodies[int(owner[1])].append(at)
    changes = []
    for body in bodies:
        while True:
            change = mutate(dice, lines, body)
            changed = [change.get(at, line) for at, line in enumerate(lines)]
            if changed != lines:
                verified = run(folder, "llvm-as-22", "--disable-output", text="\n".join(changed))
                if verified.returncode == 0:
                    break
        changes.append("".join(f"\n  -{lines[at]}\n  +{new}" for at, new in change.items()))
        lines = changed
    return "\n".join(lines), changes


def prepare(folder: Path) -> None:
    names = [f"own{index}_f" for index in range(FUNCTIONS)]
    (folder / "table.cpp").write_text(
        f'using F = unsigned(unsigned*, unsigned*, unsigned); extern "C" F {", ".join(names)};\n'
        f"extern F* const functions[] = {{{', '.join(names)}, nullptr}};\n"
    )
    run(folder, CLANG, "-c", "-O1", "table.cpp", str(HERE / "driver.cpp")).check_returncode()
    (folder / "cc").write_text(COMPILER)
    (folder / "cc").chmod(0o755)


def try_program(folder: Path, seed: int, misses: Path | None, counts: Counter[str]) -> None:
    dice = random.Random(seed)
    level, *stage = [["-O0"], ["-O2", "-Xclang", "-disable-llvm-passes"], ["-O2"]][seed % 3]
    (folder / "case.cpp").write_text(program(dice, FUNCTIONS))
    flags = ["-S", "-emit-llvm", "-fno-discard-value-names", level, *stage]
    run(folder, CLANG, *flags, "case.cpp").check_returncode()
    truth = outputs(folder, "case.ll", level)
    unchanged = verdicts(folder, "check", "case.cpp", "-c", f"{CLANG} {level}")
    for turn in range(ROUNDS):
        text, changes = plant(dice, folder, (folder / "case.ll").read_text())
        (folder / "mutant.ll").write_text(text)
        found = outputs(folder, "mutant.ll", level)
        if not found:
            continue
        check = ["check", "case.cpp", "-c", f"{folder}/cc {level} -fuse-ld=lld"]
        checked = verdicts(folder, *check)
        proved = verdicts(folder, "prove", "case.cpp", "mutant.ll", "--timeout", "2")
        for index, change in enumerate(changes):
            name = f"own{index}_f"
            # A blame would mean nothing for a function that is blamed without the change.
            if found[index] == truth[index] or unchanged[name] != "agrees":
                counts["same output" if unchanged[name] == "agrees" else "not agreed before"] += 1
                continue
            if checked[name] == "inconclusive":  # Another mutant may have wrecked the run.
                checked |= verdicts(folder, *check, "--entry", f"own{index}_::{name}")
            counts.update(["differ", f"check: {checked[name]}", f"prove: {proved[name]}"])
            if checked[name] != "miscompiled" or proved[name] == "proved":
                print(f"{seed}-{turn} {level} {name}: {checked[name]}, {proved[name]}{change}")
                if misses:
                    shutil.copytree(folder, misses / f"{seed}-{turn}", dirs_exist_ok=True)


def main(count: str = "2000", seed: str = "0", misses: str | None = None) -> bool:
    counts: Counter[str] = Counter()
    with tempfile.TemporaryDirectory() as scratch:
        prepare(Path(scratch))
        seeds = itertools.count(int(seed))
        while counts["differ"] < int(count):
            try_program(Path(scratch), next(seeds), Path(misses) if misses else None, counts)
    for what, number in sorted(counts.items()):
        print(f"{number:6} {what}")
    return counts["prove: proved"] == 0 and counts["check: miscompiled"] >= 0.99 * counts["differ"]


if __name__ == "__main__":
    sys.exit(not main(*sys.argv[1:]))
