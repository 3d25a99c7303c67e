"""Why a request can be refused, other than for bad input."""


class NotFoundError(Exception):
    """No such job; also what a caller is told of another owner's job."""


class ConflictError(Exception):
    """The job is not in a state that allows this."""


class UnavailableError(Exception):
    """The service cannot do this until its operator acts."""
