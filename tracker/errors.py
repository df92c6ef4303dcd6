"""Failures that are the input's or the machine's doing, not the program's."""


class UserError(Exception):
    """Its message is shown as it is, without a traceback: say the cause and what to do."""


class Cancelled(Exception):
    """Raised by a progress callback to stop the work that it is watching."""


class GpuMemoryError(UserError):
    """The GPU ran out of memory. The same work can go on with the CPU."""
