"""The `unwindle` command."""

import os
import signal
import sys

from unwindle._calls import new_call
from unwindle.errors import MissingLibraryError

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
    return call.execute([os.fsencode(word) for word in sys.argv[1:]])


if __name__ == "__main__":
    sys.exit(main())
