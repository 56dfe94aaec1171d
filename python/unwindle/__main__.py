"""The `unwindle` command."""

import os
import signal
import sys
from contextlib import ExitStack
from typing import TYPE_CHECKING

from unwindle._calls import new_call
from unwindle.errors import MissingLibraryError

if TYPE_CHECKING:
    from unwindle._native import _Transport

_BAD_INPUT = 2


def main() -> int:
    # Python ignores these, and so `unwindle gen | head` would complain.
    for number in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(number, signal.SIG_DFL)
    try:
        call = new_call()
    except MissingLibraryError as error:
        print(f"unwindle: {error}", file=sys.stderr)
        return _BAD_INPUT

    def reach(address: bytes) -> "_Transport":
        from unwindle._cluster import connect

        # A peer that has gone must not kill us.
        signal.signal(signal.SIGPIPE, signal.SIG_IGN)
        return stack.enter_context(connect(os.fsdecode(address), call))

    with ExitStack() as stack:
        return call.execute([os.fsencode(word) for word in sys.argv[1:]], reach)


if __name__ == "__main__":
    sys.exit(main())
