import threading

import pytest

import unwindle
from unwindle import Case


def test_a_fault_is_reduced_and_blamed(leaky: Case) -> None:
    small = unwindle.reduce(leaky, "clang++-22 -O0")
    assert "7" not in small.text
    assert unwindle.check(small, "clang++-22 -O0")[0].verdict == "miscompiled"
    found = unwindle.blame(small, "clang++-22 -O0")
    assert (found.stage, found.lowest_level) == ("front end", "-O0")


def test_a_predicate_alone_guides_a_reduction(leaky: Case) -> None:
    threads = set()

    def calls_needless(case: Case) -> bool:
        threads.add(threading.current_thread())
        return "needless(7)" in case.text and "needless(7)" in case.trace().events

    small = unwindle.reduce(leaky, predicate=calls_needless)
    assert small.trace().events == ("needless(7)", "returns")
    assert "struct" not in small.text
    assert threads == {threading.current_thread()}


def test_what_a_predicate_raises_comes_out_as_it_is(leaky: Case) -> None:
    with pytest.raises(ZeroDivisionError):
        unwindle.reduce(leaky, predicate=lambda case: 1 / (case == leaky))


def test_there_must_be_something_to_keep(plain: Case) -> None:
    for action, message in [
        (lambda: unwindle.reduce(plain), "needs a compiler, a predicate"),
        (lambda: unwindle.reduce(plain, predicate=lambda _: False), "does not hold"),
        (lambda: unwindle.reduce(plain, "g++"), "shows no fault"),
        (lambda: unwindle.reduce(Case("nonsense"), predicate=lambda _: True), "nonsense"),
    ]:
        with pytest.raises(unwindle.InputError, match=message):
            action()
