"""Runs the C++ code on a thread of its own, so that the caller's thread can take Ctrl-C."""

from __future__ import annotations

import queue
import re
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import TYPE_CHECKING, Generic, ParamSpec, TypeVar

from unwindle.errors import Error, MissingLibraryError

if TYPE_CHECKING:
    from unwindle._native import Call

P = ParamSpec("P")
T = TypeVar("T")

# The kernel may hand a signal to any thread, and that does not wake the one that must act on it.
_SECONDS_BETWEEN_LOOKS = 0.1
# Children die at once, but the oracle and the solver finish the entry or query that they are on.
_SECONDS_TO_AWAIT_STOP = 2.0


def debian_package_of(library: str, version: str) -> str:
    major = version.partition(".")[0]
    return f"{library.lower()}{'-' if library[-1].isdigit() else ''}{major}"


def new_call() -> Call:
    """Loads the module late: pytest imports the package into every run, related or not."""
    try:
        from unwindle._native import Call
    except ImportError as error:
        missing = re.match(r"(\S+)\.so\.([\d.]+): cannot open shared object file", str(error))
        if not missing:
            raise
        raise MissingLibraryError(
            f"the system library {missing[1]}.so.{missing[2]} is missing; on Debian 12, install it "
            f"with: apt-get install {debian_package_of(missing[1], missing[2])}"
        ) from None
    return Call()


class _Outcome(Generic[T]):
    """A value or an exception, on its way to another thread."""

    _value: T

    def __init__(self, action: Callable[[], T]) -> None:
        self.error: BaseException | None = None
        try:
            self._value = action()
        except BaseException as error:
            self.error = error

    def unwrap(self) -> T:
        if self.error:
            raise self.error
        return self._value


class Job:
    """One long operation, with the functions that it calls back."""

    def __init__(self) -> None:
        self.call = new_call()
        self._requests: queue.SimpleQueue[Callable[[], None] | None] = queue.SimpleQueue()
        self._stopped = threading.Event()

    def relay(self, callback: Callable[P, T]) -> Callable[P, T]:
        """Has the caller's thread run a user's function, one call at a time."""

        def relayed(*args: P.args, **kwargs: P.kwargs) -> T:
            replies: queue.SimpleQueue[T] = queue.SimpleQueue()
            self._requests.put(lambda: replies.put(callback(*args, **kwargs)))
            while not self._stopped.is_set():
                with suppress(queue.Empty):
                    return replies.get(timeout=_SECONDS_BETWEEN_LOOKS)
            raise Error("interrupted")

        return relayed

    def run(self, operation: Callable[[Call], T], *, must_end: bool = False) -> T:
        """An operation that is slow to stop is left to end by itself, unless it `must_end`."""
        outcomes: list[_Outcome[T]] = []

        def work() -> None:
            outcomes.append(_Outcome(lambda: operation(self.call)))
            self._requests.put(None)

        thread = threading.Thread(target=work, name="unwindle", daemon=True)
        try:
            thread.start()
            while request := self._next_request():
                request()
        finally:
            self.call.interrupt()
            self._stopped.set()
            if thread.is_alive():
                thread.join(None if must_end else _SECONDS_TO_AWAIT_STOP)
        return outcomes[0].unwrap()

    def _next_request(self) -> Callable[[], None] | None:
        while True:
            with suppress(queue.Empty):
                return self._requests.get(timeout=_SECONDS_BETWEEN_LOOKS)


def run(operation: Callable[[Call], T]) -> T:
    return Job().run(operation)
