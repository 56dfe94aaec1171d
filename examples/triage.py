"""Takes a failing case to a report for the compiler's tracker.

Usage: python triage.py FILE COMMAND [TEXT]

The reduced case keeps TEXT, such as a construct that you suspect.
"""

import sys

import unwindle


def main(file: str, command: str, kept: str = "") -> int:
    case = unwindle.Case.from_file(file)
    wrong = [result for result in unwindle.check(case, command) if result.is_wrong]
    if not wrong:
        print(f"{command} shows no fault on {file}")
        return 1
    small = unwindle.reduce(
        case, command, entries=wrong[0].entry, predicate=lambda candidate: kept in candidate.text
    )
    print(f"Reduced from {len(case.text)} to {len(small.text)} characters:\n\n{small}")
    print(unwindle.bug_report(small, command))
    return 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]) if len(sys.argv) in (3, 4) else __doc__)
