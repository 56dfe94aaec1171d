"""Reads what a case's header says of a compiler. corpus/README.md describes the header."""

import os
import re

from unwindle import _compilers
from unwindle.case import Case

_QUOTED = re.compile(r'"(?:\\.|[^"\\])*"')
_COMPILER = re.compile(r"(?P<program>\S+)(?:\s+(?P<levels>-O\w*(?:/-O\w*)*))?")


def _names_of(command: str) -> set[str]:
    """`g++` is also `g++-12`, if that is its version. A cross compiler has only its own name."""
    compiler = _compilers.probe(command)
    words = [os.path.basename(word) for word in _compilers.words_of(command)]
    names = {words[0]}
    major = re.search(r"\d+(?=\.\d)", compiler.version)
    if major and not any("mingw32" in word and word[0] != "-" for word in words):
        driver = "clang++" if compiler.family == "clang" else "g++"
        names |= {driver, f"{driver}-{major[0]}"}
    return names


def _level_of(command: str) -> str:
    levels = [word[2:] for word in _compilers.words_of(command) if re.fullmatch(r"[-/]O\w*", word)]
    level = levels[-1] if levels else "0"
    return "-O" + {"": "1", "d": "0"}.get(level, level)


def lists(case: Case, key: str, command: str) -> bool:
    """Whether a line such as `// shows-on: g++-11, clang++-16 -O0/-O2 => "output"` has it."""
    for line in re.findall(rf"^[ \t]*//[ \t]*{key}:(.*)", case.text, re.MULTILINE):
        for group in _QUOTED.sub("", line).split(";"):
            for item in group.partition("=>")[0].split(","):
                named = _COMPILER.match(item.strip())
                if (
                    named
                    and named["program"] in _names_of(command)
                    and (not named["levels"] or _level_of(command) in named["levels"].split("/"))
                ):
                    return True
    return False
