"""Holds compilers to the oracle, by running and by proof."""

from collections.abc import Iterable

from unwindle import _calls, _compilers
from unwindle._arguments import FileName, Names, entries_of, job_count, word
from unwindle._records import described
from unwindle.case import DEFAULT_PATHS, Case, choice, without_scaffolding
from unwindle.errors import InputError
from unwindle.paths import Path
from unwindle.results import Proof, Result, Results


def check(
    cases: Case | Iterable[Case],
    compilers: Names | None = None,
    *,
    entries: Names | None = None,
    path: Path | str | None = None,
    paths: int = DEFAULT_PATHS,
    jobs: int | None = None,
) -> Results[Result]:
    """Compiles, runs and judges. Gives one result for each case, entry and compiler.

    The default compilers are the newest Clang and GCC, at -O0 and -O2.
    """
    given = [cases] if isinstance(cases, Case) else list(cases)
    if not all(isinstance(case, Case) for case in given):
        raise TypeError("check takes a Case, or several")
    if not given:
        raise InputError("the list of cases is empty")
    files = [case._file(path) for case in given]
    chosen = choice(entries, path, paths)
    probed = _compilers.probe_all(compilers)
    records = _calls.run(lambda call: call.check(files, probed, chosen, job_count(jobs)))
    return Results(map(Result._from_json, without_scaffolding([*described(records, "results")])))


def prove(
    case: Case,
    compilers: Names | Case | None = None,
    *,
    entries: Names | None = None,
    timeout: float = 60,
    emit_smt: FileName = "",
    jobs: int | None = None,
) -> Results[Proof]:
    """Proves that the LLVM IR of each compiler is right; or, given a second case, that it refines.

    `timeout` is in CPU seconds, for each entry and stage. `emit_smt` is a folder for obligations.
    """
    if not timeout > 0:
        raise InputError(f"timeout must be positive, not {timeout!r}")
    chosen = entries_of(entries), timeout, word(emit_smt), job_count(jobs)
    if isinstance(compilers, Case):
        right = compilers._file()
        records = _calls.run(lambda call: call.prove_refinement(case._file(), right, chosen))
    else:
        probed = _compilers.probe_all(compilers)
        if compilers is None:
            probed = [each for each in probed if each.family == "clang"] or probed
        records = _calls.run(lambda call: call.prove(case._file(), probed, chosen))
    return Results(map(Proof._from_json, described(records, "results")))
