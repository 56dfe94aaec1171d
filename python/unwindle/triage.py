"""Makes a failing case small, and finds the part of the compiler at fault."""

from __future__ import annotations

import json
from collections.abc import Callable
from dataclasses import dataclass, field

from unwindle import _calls, _compilers
from unwindle._arguments import Names
from unwindle._records import Json, build, text_of
from unwindle.case import DEFAULT_PATHS, Case, choice
from unwindle.errors import InputError
from unwindle.paths import Path


@dataclass(frozen=True)
class Blame:
    """Where in a compiler a fault lies. What is not known is empty."""

    stage: str
    pass_name: str
    evidence: str = field(repr=False)
    lowest_level: str
    failing: tuple[str, ...]
    """The installed releases of the same family that fail too."""
    right: tuple[str, ...]
    not_settled: tuple[str, ...] = field(repr=False)

    @classmethod
    def _from_json(cls, data: Json) -> Blame:
        return build(cls, data, pass_name=data["pass"])


def reduce(
    case: Case,
    compiler: str | None = None,
    *,
    predicate: Callable[[Case], object] | None = None,
    entries: Names | None = None,
    path: Path | str | None = None,
    signature: str = "*",
    paths: int = DEFAULT_PATHS,
) -> Case:
    """Shrinks a case while the compiler's fault stays, or the predicate holds, or both.

    The predicate sees only valid C++, on the caller's thread. What it raises ends the reduction.
    """
    if compiler is None and (entries is not None or path is not None or signature != "*"):
        raise InputError("entries, path and signature choose among the faults of a compiler")
    job = _calls.Job()
    holds = None
    if predicate:
        if not predicate(case):
            raise InputError(f"{case.name}: the predicate does not hold of the case itself")
        holds = job.relay(lambda raw: bool(predicate(Case._from_bytes(raw, case.name))))
    if compiler is not None:
        probed, chosen = _compilers.probe(compiler), choice(entries, path, paths)
        raw = job.run(lambda call: call.reduce(case._file(), probed, chosen, signature, holds))
    elif holds:
        raw = job.run(lambda call: call.shrink(case._file(), holds))
    else:
        raise InputError("reduce needs a compiler, a predicate, or both")
    return Case._from_bytes(raw, case.name)


def blame(
    case: Case,
    compiler: str,
    *,
    entries: Names | None = None,
    path: Path | str | None = None,
    signature: str = "*",
    paths: int = DEFAULT_PATHS,
) -> Blame:
    """Names the stage or pass at fault. Raises `InputError` if there is no fault."""
    probed, chosen = _compilers.probe(compiler), choice(entries, path, paths)
    raw = _calls.run(lambda call: call.blame(case._file(), probed, chosen, signature))
    return Blame._from_json(json.loads(raw))


def bug_report(case: Case, compiler: str, *, signature: str = "*") -> str:
    """Markdown for the compiler's tracker, with a program that needs nothing of unwindle."""
    probed, chosen = _compilers.probe(compiler), choice(None, None, DEFAULT_PATHS)
    return text_of(
        _calls.run(lambda call: call.bug_report(case._file(), probed, chosen, signature))
    )
