"""Finds compiler bugs in C++ cleanups."""

from unwindle._version import __version__
from unwindle.builder import Builder
from unwindle.campaigns import fuzz, generate, report
from unwindle.case import Case
from unwindle.checking import check, prove
from unwindle.errors import Error, InputError, MissingLibraryError, NotSettledError
from unwindle.findings import Campaign, Finding, Progress, Variant
from unwindle.paths import Path
from unwindle.results import Difference, KnownBug, Proof, Result, Results
from unwindle.traces import Trace, Traces
from unwindle.triage import Blame, blame, bug_report, reduce

__all__ = [
    "Blame",
    "Builder",
    "Campaign",
    "Case",
    "Difference",
    "Error",
    "Finding",
    "InputError",
    "KnownBug",
    "MissingLibraryError",
    "NotSettledError",
    "Path",
    "Progress",
    "Proof",
    "Result",
    "Results",
    "Trace",
    "Traces",
    "Variant",
    "__version__",
    "blame",
    "bug_report",
    "check",
    "fuzz",
    "generate",
    "prove",
    "reduce",
    "report",
]
