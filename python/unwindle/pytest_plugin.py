"""Collects C and C++ cases as tests. It does nothing until a compiler is named."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pytest

from unwindle import _compilers, _expectations
from unwindle.case import Case
from unwindle.checking import check, prove
from unwindle.errors import Error
from unwindle.results import Proof, Result, Results

_SUFFIXES = {".c", ".C", ".cc", ".CC", ".cp", ".cpp", ".CPP", ".cxx", ".CXX", ".c++", ".C++"}
_SUFFIXES |= {".cppm", ".ccm", ".cxxm", ".c++m", ".ixx", ".iim"}
_COMPILERS = pytest.StashKey[list[str]]()


class CompilerWrongError(AssertionError):
    """The only failure that a known bug excuses."""


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("unwindle", "checking compilers with unwindle")
    group.addoption(
        "--unwindle-compiler",
        action="append",
        metavar="CMD",
        help="check each C and C++ file with this command; may be repeated",
    )
    group.addoption(
        "--unwindle-prove", action="store_true", help="also prove each file, with each Clang"
    )
    group.addoption(
        "--unwindle-unsettled",
        choices=["fail", "skip"],
        default="fail",
        help="what becomes of a test that is neither right nor wrong (default: fail)",
    )
    parser.addini("unwindle_compilers", "the default for --unwindle-compiler", type="linelist")


def pytest_configure(config: pytest.Config) -> None:
    commands = config.getoption("unwindle_compiler") or config.getini("unwindle_compilers")
    config.stash[_COMPILERS] = list(dict.fromkeys(commands))
    try:
        for command in commands:
            _compilers.probe(command)
    except Error as error:
        raise pytest.UsageError(f"unwindle: {error}") from None


def pytest_generate_tests(metafunc: pytest.Metafunc) -> None:
    if "unwindle_compiler" in metafunc.fixturenames and metafunc.config.stash[_COMPILERS]:
        metafunc.parametrize("unwindle_compiler", metafunc.config.stash[_COMPILERS])


@pytest.fixture
def unwindle_compiler() -> str:
    """Each command of --unwindle-compiler in turn."""
    pytest.fail("this test needs a compiler: give --unwindle-compiler", pytrace=False)


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> pytest.Collector | None:
    if file_path.suffix in _SUFFIXES and parent.config.stash[_COMPILERS]:
        return CaseFile.from_parent(parent, path=file_path)
    return None


class CaseFile(pytest.File):
    def collect(self) -> Iterator[pytest.Item]:
        try:
            case = Case.from_file(self.path)
        except Error as error:
            raise self.CollectError(str(error)) from None
        for command in self.config.stash[_COMPILERS]:
            yield CaseItem.from_parent(self, name=command, case=case)


class CaseItem(pytest.Item):
    """One case under the compiler whose command is its name."""

    def __init__(self, *, case: Case, **details: Any) -> None:  # noqa: ANN401
        super().__init__(**details)
        self.case = case
        for key, is_strict in (("shows-on", True), ("sometimes-on", False)):
            if _expectations.lists(case, key, self.name):
                reason = f"a known bug, listed under '{key}'"
                self.add_marker(
                    pytest.mark.xfail(reason=reason, strict=is_strict, raises=CompilerWrongError)
                )
        if _expectations.lists(case, "lacking", self.name):
            self.add_marker(pytest.mark.skip(reason="the compiler is listed under 'lacking'"))

    def runtest(self) -> None:
        results = Results[Result | Proof](check(self.case, self.name))
        proves = self.config.getoption("unwindle_prove")
        if proves and _compilers.probe(self.name).family == "clang":
            results += prove(self.case, self.name)
        others = Results(each for each in results if not each.is_right)
        # A difference under an unsettled rule blames no compiler, but a header may record it.
        is_listed = self.get_closest_marker("xfail") is not None
        if any(each.is_wrong or (is_listed and each.differences) for each in others):
            raise CompilerWrongError(str(others))
        if others and self.config.getoption("unwindle_unsettled") == "skip":
            pytest.skip(f"not settled: {others}")
        if others:
            raise AssertionError(f"not settled: {others}")

    def repr_failure(self, excinfo: pytest.ExceptionInfo[BaseException], style: Any = None) -> Any:  # noqa: ANN401
        if isinstance(excinfo.value, AssertionError | Error):
            return str(excinfo.value)
        return super().repr_failure(excinfo, style)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, f"{self.path.name} on {self.name}"
