"""Generated cases, and campaigns on them. The options are those of the command line."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import ExitStack
from datetime import timedelta
from typing import TYPE_CHECKING

from unwindle import _calls
from unwindle._arguments import FileName, Names, command_line, listed, not_empty, word
from unwindle.case import Case
from unwindle.errors import InputError
from unwindle.findings import Campaign, Progress

if TYPE_CHECKING:
    from distributed import Client
    from distributed.deploy.cluster import Cluster


def generate(
    seed: int = 0, *, functions: int | None = None, statements: int | None = None, **options: object
) -> Case:
    """The case that `unwindle gen` prints. Any other option goes by its name: `structured=True`."""
    words = command_line("gen", seed=seed, functions=functions, statements=statements, **options)
    return Case._from_bytes(_calls.run(lambda call: call.generate(words)))


def _text_of(generator: Callable[[int], Case | str], seed: int) -> bytes:
    made = generator(seed)
    case = made if isinstance(made, Case) else Case(made)
    if case.name.endswith((".c", ".core", ".ll")):
        raise InputError(f"a generator must give C++, and {case.name} is not")
    return case._file()[1]


def fuzz(
    compilers: Names | None = None,
    *,
    output: FileName | None = None,
    time: str | float | timedelta | None = None,
    functions: int | None = None,
    seed: int | None = None,
    jobs: int | None = None,
    generator: Callable[[int], Case | str] | Names | None = None,
    cluster: Client | Cluster | FileName | None = None,
    progress: Callable[[Progress], object] | None = None,
    **options: object,
) -> Campaign:
    """Runs or resumes a campaign, as `unwindle fuzz` does, with the same file of settings.

    `generator` gives the case for a seed, or names built-in generators. `cluster` is a Dask client,
    cluster, address or scheduler file. Any other option goes by its name, as in `prove=True`.
    After Ctrl-C, or an exception from one of your functions, the same call resumes.
    """
    words = command_line(
        "fuzz",
        compiler=None if compilers is None else not_empty(compilers, "compilers"),
        output=output,
        time=time.total_seconds() if isinstance(time, timedelta) else time,
        functions=functions,
        seed=seed,
        jobs=jobs,
        generator=None if generator is None or callable(generator) else listed(generator),
        **options,
    )
    job = _calls.Job()
    show = job.relay(lambda *sofar: progress(Progress(*sofar))) if progress else None
    supply = job.relay(lambda seed: _text_of(generator, seed)) if callable(generator) else None
    with ExitStack() as stack:
        transport = None
        if cluster is not None:
            from unwindle._cluster import connect

            transport = stack.enter_context(connect(cluster, job.call))
        # Until it has ended, it holds the folder.
        records = job.run(lambda call: call.fuzz(words, supply, transport, show), must_end=True)
    return Campaign._from_records(records)


def report(folder: FileName, **options: object) -> Campaign:
    """Reads a campaign, which may be running, and refreshes the reports in its folder."""
    words = [*command_line("report", **options), b"--", word(folder)]
    return Campaign._from_records(_calls.run(lambda call: call.report(words)))
