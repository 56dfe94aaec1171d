import pathlib
import re
import subprocess
import sys

from unwindle import Case


def run(script: pathlib.Path, *arguments: str) -> str:
    done = subprocess.run([sys.executable, script, *arguments], capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def test_exits(root: pathlib.Path) -> None:
    assert run(root / "examples/exits.py", "g++ -O0").endswith("{'agrees': 10}\n")


def test_triage(root: pathlib.Path, leaky: Case) -> None:
    leaky.save("leaky.cpp")
    shown = run(root / "examples/triage.py", "leaky.cpp", "clang++-22 -O0", "needless(7)")
    reduced, _, report = shown.partition("#")
    assert "needless(7)" in reduced
    assert "int main" in report
    assert "front end" in report


def test_own_generator(root: pathlib.Path) -> None:
    shown = run(root / "examples/own_generator.py", "found", "5", "clang++-22 -O0")
    assert "known clang/linux/listed/clang-initialised-variable-leaks: " in shown


def test_the_manual(root: pathlib.Path) -> None:
    """Those of its scripts that start with the import stand alone."""
    manual = (root / "docs/python.md").read_text()
    scripts = re.findall(r"```python\n(import unwindle\n.*?)```", manual, re.DOTALL)
    assert len(scripts) == 2
    pathlib.Path("manual.py").write_text("".join(scripts))
    assert "f() throw ~S() escapes" in run(pathlib.Path("manual.py"))
