"""Runs a campaign on cases of your own: temporaries whose destructors throw, in any context.

Usage: python own_generator.py FOLDER FUNCTIONS COMMAND...
"""

import random
import sys

import unwindle


def statement(b: unwindle.Builder, draw: random.Random, depth: int) -> None:
    argument = b.temporary("Bomb", destructor_throws=True) if draw.random() < 0.5 else 0
    match draw.choice(["object", "call", "loop", "try"] if depth else ["object", "call"]):
        case "object":
            b.object("Guard", argument)
        case "call":
            b.call("work", argument)
        case "loop":
            with b.loop(2):
                statement(b, draw, depth - 1)
        case "try":
            with b.try_():
                statement(b, draw, depth - 1)
            with b.catch():
                statement(b, draw, depth - 1)


def generator(seed: int) -> unwindle.Case:
    """A seed must always give the same case, or a campaign could not be repeated."""
    draw = random.Random(seed)
    b = unwindle.Builder()
    for number in range(5):
        with b.function(f"f{number}"):
            for _ in range(3):
                statement(b, draw, depth=2)
    return b.case()


def main(folder: str, functions: str, *commands: str) -> int:
    campaign = unwindle.fuzz(
        commands, generator=generator, seed=0, functions=int(functions), output=folder
    )
    for finding in campaign.findings:
        print(f"{finding.status} {finding.signature}: {finding.count} functions\n{finding.case}")
    return 1 if campaign.new_findings else 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]) if len(sys.argv) > 3 else __doc__)
