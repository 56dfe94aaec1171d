"""Tries each way out of each kind of block on some compilers.

Usage: python exits.py [COMMAND]...
"""

import itertools
import sys
from collections import Counter
from collections.abc import Callable

import unwindle

EXITS: dict[str, Callable[[unwindle.Builder], None]] = {
    "break": lambda b: b.break_(),
    "continue": lambda b: b.continue_(),
    "goto": lambda b: b.goto("done"),
    "return": lambda b: b.return_(),
    "throw": lambda b: b.throw(1),
}


def family() -> unwindle.Case:
    b = unwindle.Builder("exits.cpp")
    for name, place in itertools.product(EXITS, ["try", "handler"]):
        with b.function(f"{name}_from_{place}"):
            with b.loop(2):
                b.object("Outer")
                with b.try_():
                    b.object("Tried")
                    b.call("work")
                    if place == "try":
                        EXITS[name](b)
                with b.catch("int"):
                    b.object("Caught")
                    if place == "handler":
                        EXITS[name](b)
                b.call("after")
            b.label("done")
    return b.case()


def main(commands: list[str]) -> None:
    case = family()

    # The oracle alone: a goto out of a handler ends the handler's object, and then the loop's.
    second_round = unwindle.Path().throws("work", "int", call=2)
    trace = case.trace("goto_from_handler", second_round)
    trace.assert_order("throw(int)", "~Tried()", "Caught()", "~Caught()", "~Outer()", "returns")
    print(trace)

    results = unwindle.check(case, commands or None)
    print(dict(Counter(result.verdict for result in results)))
    results.assert_right()


if __name__ == "__main__":
    main(sys.argv[1:])
