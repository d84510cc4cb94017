"""How a source can fail. Only `Transient` is retried. No message holds an address, since DART's hold the key."""

from gotgan.base.errors import GotganError, NotFound, Unavailable


class Transient(Unavailable):
    """Down, slow or under maintenance."""

    code = "source-unavailable"


class Slow(Transient):
    """No whole answer by the deadline."""


class RateLimited(Unavailable):
    """Asking again prolongs the block, so the service is left alone for a while."""

    code = "source-rate-limited"


class Refused(GotganError):
    """The key, the header or the request is not accepted. Trying again will not help."""

    code = "source-refused"
    http_status = 502


class Malformed(GotganError):
    code = "source-malformed"
    http_status = 502


class NoData(NotFound):
    """The service is well, and has nothing for this request."""

    code = "source-no-data"
