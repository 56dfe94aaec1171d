"""What unwindle raises. A compiler that is wrong is a result, not an error."""


class Error(Exception):
    """The base of the others."""


class InputError(Error, ValueError):
    """A bad call, a missing tool, or a case that is not valid."""


class NotSettledError(Error):
    """The oracle cannot say what a case must do."""


class MissingLibraryError(Error, ImportError):
    """A system library or an optional package is not installed. The message names it."""
