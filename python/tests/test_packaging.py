"""scripts/test installs a wheel, and so these see what a user's pip would leave."""

import importlib.metadata
import os
import pathlib
import shutil
import subprocess
import sys

import pytest

import unwindle
from unwindle import _calls

COMMAND = pathlib.Path(sys.executable).with_name("unwindle")


def test_the_wheel_has_the_types_and_the_command() -> None:
    files = {str(file) for file in importlib.metadata.files("unwindle") or []}
    assert {"unwindle/py.typed", "unwindle/_native.pyi"} <= files
    shown = subprocess.run([COMMAND, "--version"], capture_output=True, text=True, check=True)
    assert shown.stdout == f"unwindle {unwindle.__version__}\n"


def test_the_stubs_have_the_names_of_the_module() -> None:
    stubs: dict[str, type] = {}
    exec(pathlib.Path(unwindle.__file__).with_name("_native.pyi").read_text(), stubs)
    names = [
        {name for name in vars(kind) if not name.startswith("_")}
        for kind in (stubs["Call"], type(_calls.new_call()))
    ]
    assert names[0] == names[1]


def test_the_wheel_has_the_windows_runtime(plain: unwindle.Case) -> None:
    plain.save("plain.cpp")
    compiler = "clang++-22 --target=x86_64-pc-windows-msvc"
    shown = subprocess.run([COMMAND, "check", "plain.cpp", "-c", compiler], capture_output=True)
    assert (shown.returncode, shown.stdout.splitlines()[-1]) == (0, b"1 result: 1 agrees")


def test_a_missing_library_names_its_package(tmp_path: pathlib.Path) -> None:
    package = shutil.copytree(pathlib.Path(unwindle.__file__).parent, tmp_path / "unwindle")
    (module,) = package.glob("_native.*.so")
    module.write_bytes(module.read_bytes().replace(b"libz3.so.4\0", b"libz3.so.0\0"))
    shown = subprocess.run(
        [COMMAND, "doctor"], env=os.environ | {"PYTHONPATH": str(tmp_path)}, capture_output=True
    )
    assert shown.returncode == 2
    assert shown.stderr.startswith(b"unwindle: the system library libz3.so.0 is missing")
    assert shown.stderr.endswith(b"apt-get install libz3-0\n")


@pytest.mark.parametrize(
    "library", ["libLLVM.so.22.1", "libclang-cpp.so.22.1", "libz3.so.4", "libfmt.so.9",
                "libsqlite3.so.0", "libtomlplusplus.so.3", "libseccomp.so.2"]
)  # fmt: skip
def test_the_package_that_is_named_has_the_library(library: str) -> None:
    package = _calls.debian_package_of(*library.split(".so."))
    listing = subprocess.run(["dpkg", "-L", package], capture_output=True, text=True, check=True)
    assert library in map(os.path.basename, listing.stdout.split())
