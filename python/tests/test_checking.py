import json
import pickle
import subprocess
import sys
from collections.abc import Callable

import pytest

import unwindle
from unwindle import Case


def test_a_fault_is_reported_as_the_command_line_reports_it(leaky: Case) -> None:
    right, wrong = results = unwindle.check(leaky, ["g++ -O0", "clang++-22 -O0"])
    assert (right.verdict, right.is_right, right.is_wrong) == ("agrees", True, False)
    assert (wrong.verdict, wrong.is_right, wrong.is_wrong) == ("miscompiled", False, True)
    assert repr(wrong) == "<Result f on clang++-22 -O0: miscompiled: 'v' is never destroyed>"
    (difference,) = wrong.differences
    assert set(difference.expected) - set(difference.observed) == {"~A()"}
    assert results._repr_html_().count(">differs<") == 1
    with pytest.raises(AssertionError, match="'v' is never destroyed"):
        results.assert_right()

    copy = pickle.loads(pickle.dumps(results))
    assert (copy, str(copy)) == (results, str(results))

    leaky.save("case.cpp")
    command = [sys.executable, "-m", "unwindle", "check", "case.cpp", "-c", "clang++-22 -O0"]
    shown = subprocess.run(command, capture_output=True, text=True)
    assert shown.returncode == 1
    assert shown.stdout.startswith(f"{wrong}\n")
    (record,) = json.loads(subprocess.run([*command, "--json"], capture_output=True).stdout)[
        "results"
    ]
    assert (record["paths"], record["wrong_paths"]) == (wrong.paths, wrong.wrong_paths)


def test_a_path_and_entries_narrow_a_check(leaky: Case) -> None:
    path = unwindle.Path().throws("needless", "int")
    (result,) = unwindle.check([leaky], "clang++-22", path=path)
    assert (result.entry, result.verdict, result.paths) == ("f", "agrees", 1)


def test_a_decision_that_nothing_uses_is_an_error(leaky: Case) -> None:
    with pytest.raises(unwindle.InputError, match="needless#9=throw"):
        unwindle.check(leaky, "clang++-22", path=unwindle.Path().throws("needless", call=9))


def test_what_is_not_settled_is_not_right() -> None:
    results = unwindle.check(Case('void g() { asm volatile("int3"); }'), "g++")
    assert [(it.verdict, it.is_right, it.is_wrong) for it in results] == [
        ("unsupported", False, False)
    ]
    with pytest.raises(AssertionError, match="unsupported"):
        results.assert_right()


def test_a_proof_refutes_and_compares(leaky: Case, plain: Case) -> None:
    (proof,) = unwindle.prove(leaky, "clang++-22 -O0")
    assert (proof.verdict, proof.native) == ("refuted", "shows")
    assert "'v' is never destroyed" in str(proof)
    assert pickle.loads(pickle.dumps(proof)) == proof
    early = Case(plain.text.replace("S s;", "{ S s; }"), "early.cpp")
    assert [it.verdict for it in unwindle.prove(plain, early)] == ["refuted"]
    assert [it.verdict for it in unwindle.prove(plain, plain)] == ["proved"]


def test_no_call_passes_for_want_of_work(plain: Case) -> None:
    for action, message in [
        (lambda: unwindle.check(plain, []), "list of compilers is empty"),
        (lambda: unwindle.check([], "g++"), "list of cases is empty"),
        (lambda: unwindle.check(plain, "g++", entries=[]), "list of entries is empty"),
        (lambda: unwindle.check(plain, "g++", jobs=0), "jobs must be"),
        (lambda: unwindle.check(plain, "no-such-c++"), "no-such-c"),
        (lambda: unwindle.prove(plain, "clang++-22", timeout=0), "positive"),
    ]:
        with pytest.raises(unwindle.InputError, match=message):
            action()


def test_a_rebuilt_compiler_is_asked_again(plain: Case, script: Callable[[str, str], str]) -> None:
    unwindle.check(plain, script("cxx", 'exec g++ "$@"')).assert_right()
    with pytest.raises(unwindle.InputError):
        unwindle.check(plain, script("cxx", "exit 1"))
