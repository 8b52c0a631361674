"""The private cluster's one error."""

from service.settings import SetupError


class ClusterError(SetupError):
    """The private PostgreSQL cluster cannot be made, started or stopped."""
