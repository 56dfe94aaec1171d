import pathlib
import stat
from collections.abc import Callable

import pytest

import unwindle


@pytest.fixture(autouse=True)
def _own_folder(tmp_path: pathlib.Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="session")
def root() -> pathlib.Path:
    return pathlib.Path(__file__).parents[2]


@pytest.fixture
def plain() -> unwindle.Case:
    return unwindle.Case("struct S { ~S(); }; void f(); void g() { S s; f(); }")


@pytest.fixture
def leaky() -> unwindle.Case:
    """Clang never destroys `v` if the temporary's destructor throws. GCC does."""
    return unwindle.Case(
        "struct A { A(int); ~A(); };\n"
        "struct T { T(int); ~T() noexcept(false); };\n"
        "void needless(int);\n"
        "void f() {\n"
        "  needless(7);\n"
        "  A v((T(2), 1));\n"
        "}\n"
    )


@pytest.fixture
def script(tmp_path: pathlib.Path) -> Callable[[str, str], str]:
    """Writes a shell script, to stand in for a compiler."""

    def write(name: str, body: str) -> str:
        path = tmp_path / name
        path.parent.mkdir(exist_ok=True)
        path.write_text(f"#!/bin/sh\n{body}\n")
        path.chmod(stat.S_IRWXU)
        return str(path)

    return write
