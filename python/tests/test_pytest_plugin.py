import pytest

from unwindle import Case, _expectations

CLANG = "--unwindle-compiler=clang++-22 -O0"


def outcomes(pytester: pytest.Pytester, *options: str) -> dict[str, str]:
    run = pytester.inline_run(*options)
    return {
        report.nodeid: "xfailed" if hasattr(report, "wasxfail") else report.outcome
        for report in run.getreports("pytest_runtest_logreport")
        if report.when == "call" or not report.passed
    }


def test_each_case_is_a_test_for_each_compiler(pytester: pytest.Pytester, leaky: Case) -> None:
    pytester.makefile(".cpp", new=leaky.text, known=f"// shows-on: clang++-22\n{leaky}")
    assert outcomes(pytester) == {}
    assert outcomes(pytester, CLANG, "--unwindle-compiler=g++") == {
        "known.cpp::clang++-22 -O0": "xfailed",
        "known.cpp::g++": "passed",
        "new.cpp::clang++-22 -O0": "failed",
        "new.cpp::g++": "passed",
    }


def test_a_known_bug_excuses_nothing_else(pytester: pytest.Pytester, plain: Case) -> None:
    listed = "// shows-on: clang++-22 -O0\n"
    pytester.makefile(
        ".cpp",
        mended=f"{listed}{plain}",
        invalid=f"{listed}nonsense",
        unsettled=f'{listed}void g() {{ asm volatile("int3"); }}',
        lacking="// lacking: clang++-22\nnonsense",
    )
    result = pytester.runpytest(CLANG, "--unwindle-prove")
    result.assert_outcomes(failed=3, skipped=1)
    for message in ("XPASS(strict)", "invalid.cpp:2:1", "not settled"):
        assert message in result.stdout.str()
    lenient = outcomes(pytester, CLANG, "--unwindle-unsettled=skip", "unsettled.cpp")
    assert list(lenient.values()) == ["skipped"]


def test_python_tests_get_each_compiler(pytester: pytest.Pytester) -> None:
    pytester.makepyfile(test_own="def test(unwindle_compiler): assert unwindle_compiler == 'g++'")
    assert outcomes(pytester) == {"test_own.py::test": "failed"}
    pytester.makeini("[pytest]\nunwindle_compilers =\n  g++\n  g++ -O2")
    assert outcomes(pytester) == {
        "test_own.py::test[g++]": "passed",
        "test_own.py::test[g++ -O2]": "failed",
    }
    assert pytester.runpytest("--unwindle-compiler=no-such-c++").ret == pytest.ExitCode.USAGE_ERROR


@pytest.mark.parametrize(
    ("line", "command", "is_listed"),
    [
        ('g++-11 -O0, clang++-22 -O0/-O2 => "a; b"', "clang++-22 -O2", True),
        ('g++-11 -O0 => "x, g++-12"; clang++-22 => crash', "g++", False),
        ('g++-11 -O0 => "x"; g++-12 -O0 => f\r', "g++", True),
        ("g++-12 -O0", "g++-12 -O0 -O2", False),
        ("g++-12 -O2", "g++-11 -O2", False),
        ("g++-12", "x86_64-w64-mingw32-g++", False),
        ("x86_64-w64-mingw32-g++", "x86_64-w64-mingw32-g++", True),
        ("none", "g++", False),
    ],
)
def test_a_header_names_compilers_by_release_and_level(
    line: str, command: str, is_listed: bool
) -> None:
    assert _expectations.lists(Case(f"// shows-on: {line}\n"), "shows-on", command) == is_listed
