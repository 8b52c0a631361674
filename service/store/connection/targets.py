"""Turning libpq's parameters into what asyncpg takes, for one server at a time.

asyncpg sends a parameter that it does not know to the server, as a setting. So each of libpq's
that it does not know is translated, ignored or refused here. None that protects the connection
is ignored.
"""

import ssl
from dataclasses import dataclass, field
from itertools import zip_longest
from urllib.parse import urlencode

from service.settings import SetupError
from service.store.connection.conninfo import read_parameters

CONNECT_TIMEOUT_S = 3

_IGNORED = {
    # The service finds a dead connection itself, and sooner.
    "keepalives",
    "keepalives_idle",
    "keepalives_interval",
    "keepalives_count",
    "tcp_user_timeout",
    # The ledger always needs the primary, UTF-8 and a name by which to find its own sessions.
    "target_session_attrs",
    "load_balance_hosts",
    "client_encoding",
    "application_name",
    "fallback_application_name",
    # These change nothing that the ledger stores or that protects it.
    "sslcompression",
    "sslsni",
    "sslkeylogfile",
    "gssdelegation",
    "min_protocol_version",
    "max_protocol_version",
}
# What asyncpg cannot do: the values that ask for nothing, and what to do about any other.
_UNSUPPORTED = {
    "gssencmode": (("disable", "prefer"), "use sslmode=verify-full"),
    "sslcertmode": (("allow",), "leave it out, and give sslcert only if one is to be sent"),
    "sslcrldir": ((), "put the lists in one file, and name it with sslcrl"),
    "require_auth": ((), "use sslmode=verify-full to be sure of the server"),
    "requirepeer": ((), "keep the socket in a folder that only the server can write to"),
    "replication": (("0", "false", "off", "no"), "leave it out"),
    **dict.fromkeys(
        ("oauth_issuer", "oauth_client_id", "oauth_client_secret", "oauth_scope"),
        ((), "use a password or a client certificate"),
    ),
    **dict.fromkeys(("scram_client_key", "scram_server_key"), ((), "use a password")),
}


@dataclass(frozen=True)
class Target:
    """One server to try."""

    dsn: str = field(repr=False)
    timeout_s: float
    # Why its certificate is checked, if the connection string does not say so itself.
    tls_note: str = ""


def read_targets(url: str) -> list[Target]:
    try:
        return _targets(read_parameters(url))
    except ValueError as error:
        raise SetupError(f"cannot use CHAN_LEDGER_DATABASE_URL: {error}") from None


def _targets(given: dict[str, str]) -> list[Target]:
    parameters = {name: value for name, value in given.items() if name not in _IGNORED}
    for name, (harmless, cure) in _UNSUPPORTED.items():
        if parameters.pop(name, None) not in (None, *harmless):
            raise ValueError(f"the ledger's driver cannot enforce {name}; {cure}")
    try:
        timeout_s = int(parameters.pop("connect_timeout", 0))
    except ValueError:
        raise ValueError("give connect_timeout in whole seconds") from None
    # To libpq, 0 means no limit. Then one frozen server would prevent a failover.
    timeout_s = timeout_s if timeout_s > 0 else CONNECT_TIMEOUT_S
    tls_note = _translate_tls(parameters)
    return [
        Target(f"postgresql://?{urlencode(parameters | address)}", timeout_s, tls_note)
        for address in _take_addresses(parameters)
    ]


def _translate_tls(parameters: dict[str, str]) -> str:
    """Change the parameters in place, and return the note for a `Target`."""
    note = ""
    for name, on, off in (("requiressl", "1", "0"), ("ssl", "true", "false")):
        value = parameters.pop(name, off)
        if value not in (on, off):
            raise ValueError(f"write sslmode in place of {name}")
        if value == on and not parameters.get("sslmode", "").startswith("verify-"):
            parameters["sslmode"] = "require"

    binding = parameters.pop("channel_binding", "prefer")
    if binding not in ("disable", "prefer", "require"):
        raise ValueError("channel_binding must be disable, prefer or require")
    if binding == "require":
        # asyncpg has no channel binding. A verified certificate also keeps out a false server.
        note = (
            "channel_binding=require is met by checking the server's certificate and name, "
            "so give its authority in sslrootcert"
        )
        parameters["sslmode"] = "verify-full"
        parameters.setdefault("sslrootcert", "system")

    if parameters.get("sslrootcert") == "system":
        # Anyone can get a certificate from a public authority, so the name must be checked.
        if parameters.setdefault("sslmode", "verify-full") != "verify-full":
            raise ValueError("sslrootcert=system needs sslmode=verify-full")
        if not (authorities := ssl.get_default_verify_paths().cafile):
            raise ValueError("this system has no file of authorities; name one in sslrootcert")
        parameters["sslrootcert"] = authorities
    return note


def _take_addresses(parameters: dict[str, str]) -> list[dict[str, str]]:
    """Remove the lists of hosts and ports from the parameters, and pair them up."""
    hosts, ports = parameters.pop("host", "").split(","), parameters.pop("port", "").split(",")
    if "hostaddr" in parameters:
        numeric = parameters.pop("hostaddr").split(",")
        if any(hosts) and parameters.get("sslmode") == "verify-full":
            raise ValueError("the certificate cannot be checked against host; leave out hostaddr")
        if any(hosts) and len(hosts) != len(numeric):
            raise ValueError("give one hostaddr for each host")
        hosts = [address or host for address, host in zip_longest(numeric, hosts, fillvalue="")]
    if len(ports) == 1:
        ports *= len(hosts)
    if len(ports) != len(hosts):
        raise ValueError("give one port, or one for each host")
    if not all(port.isdecimal() and 0 < int(port) < 2**16 for port in ports if port):
        raise ValueError("a port is a number from 1 to 65535")
    hosts = [f"[{host}]" if ":" in host and host[0] not in "/[" else host for host in hosts]
    return [{"host": host, "port": port or "5432"} for host, port in zip(hosts, ports, strict=True)]
