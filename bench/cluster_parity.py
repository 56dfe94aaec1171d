"""One campaign on one machine, and again on two local Dask workers of which one is killed midway.

Usage: build/venv/bin/python bench/cluster_parity.py [FUNCTIONS] [COMMAND]...
"""

import os
import signal
import sys
import tempfile
from pathlib import Path

from distributed import Client, LocalCluster

import unwindle

# Many small cases, so that the later ones are steered by the earlier.
SETTINGS = "[budget]\nfunctions_per_case = 4\nstatements = 10\nreductions = 1\n"


def outcome(campaign: unwindle.Campaign) -> list[str]:
    tally = (
        f"{campaign.functions} functions, {campaign.paths} paths, {campaign.unsettled} unsettled"
    )
    return [tally, *sorted(f"{each.count:5} {each.signature}" for each in campaign.findings)]


def main(functions: int, commands: list[str]) -> int:
    Path("unwindle.toml").write_text(SETTINGS)
    alone = unwindle.fuzz(commands, seed=0, functions=functions, output="alone")
    with (
        LocalCluster(
            n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address="127.0.0.1:0"
        ) as cluster,
        Client(cluster) as client,
    ):
        victims = list(client.run(os.getpid).values())[:1]

        def kill_midway(progress: unwindle.Progress) -> None:
            if victims and progress.functions >= functions / 2:
                print(f"killing a worker after {progress.functions} functions")
                os.kill(victims.pop(), signal.SIGKILL)

        spread = unwindle.fuzz(
            commands,
            seed=0,
            functions=functions,
            output="spread",
            cluster=client,
            progress=kill_midway,
        )
    for name, campaign in (("one machine", alone), ("cluster", spread)):
        print(f"{name}:", *outcome(campaign), sep="\n  ")
    is_same = outcome(alone) == outcome(spread)
    print("the same" if is_same else "DIFFERENT")
    return 0 if is_same else 1


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        sys.exit(main(int((sys.argv[1:] or [200])[0]), sys.argv[2:] or ["clang++-22 -O0"]))
