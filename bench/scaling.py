"""unwindle's own time and memory: on cases ten times the usual size, and through a long campaign.

Usage: python3 bench/scaling.py cases
       python3 bench/scaling.py campaign MINUTES [FUZZ ARGUMENT]...
"""

import os
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path

UNWINDLE = os.environ.get("UNWINDLE", str(Path(__file__).parent.parent / "build/bin/unwindle"))
SEEDS = range(1, 6)


def megabytes(pid: int, field: str) -> float:
    found = re.search(rf"{field}:\s+(\d+)", Path(f"/proc/{pid}/status").read_text())
    return int(found[1]) / 1024 if found else 0


def cost_of_checking(case: Path) -> tuple[float, float]:
    """CPU seconds and peak memory, without those of the children."""
    command = [UNWINDLE, "check", str(case), "-c", "clang++-22 -O0"]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as check:
        peak = 0.0
        # Until it is reaped, its own times can still be read.
        while not os.waitid(os.P_PID, check.pid, os.WEXITED | os.WNOWAIT | os.WNOHANG):
            peak = max(peak, megabytes(check.pid, "VmHWM"))
            time.sleep(0.01)
        ticks = Path(f"/proc/{check.pid}/stat").read_text().split()[13:15]
    if check.returncode == 2:
        raise SystemExit(f"{case} could not be checked")
    return sum(map(int, ticks)) / os.sysconf("SC_CLK_TCK"), peak


def compare_cases() -> None:
    usual: tuple[float, float] | None = None
    for functions, statements in (20, 30), (200, 30), (20, 300):
        costs = []
        for seed in SEEDS:
            size = [f"--seed={seed}", f"--functions={functions}", f"--statements={statements}"]
            with tempfile.NamedTemporaryFile(suffix=".cpp") as case:
                subprocess.run([UNWINDLE, "gen", *size], stdout=case, check=True)
                costs.append(cost_of_checking(Path(case.name)))
        seconds, memory = sum(cost[0] for cost in costs), max(cost[1] for cost in costs)
        usual = usual or (seconds, memory)
        print(
            f"{functions:3} functions of {statements:3} statements: {seconds:5.1f} CPU s "
            f"({seconds / usual[0]:.1f} times), {memory:.0f} MB ({memory / usual[1]:.1f} times)"
        )


def watch_campaign(minutes: int, arguments: list[str]) -> None:
    """Prints the median resident memory in each sixth of the time."""
    with subprocess.Popen([UNWINDLE, "fuzz", f"--time={minutes}m", *arguments]) as campaign:
        for part in range(1, 7):
            samples = []
            for _ in range(minutes * 10):
                time.sleep(1)
                samples.append(megabytes(campaign.pid, "VmRSS"))
            median = sorted(samples)[len(samples) // 2]
            print(f"up to minute {part * minutes / 6:.0f}: {median:.0f} MB", flush=True)


if __name__ == "__main__":
    match sys.argv[1:]:
        case ["cases"]:
            compare_cases()
        case ["campaign", minutes, *arguments]:
            watch_campaign(int(minutes), arguments)
        case _:
            raise SystemExit(__doc__)
