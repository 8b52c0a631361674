"""Reading a connection string as libpq does: a URL, or `key=value` pairs."""

import configparser
import os
import re
from pathlib import Path
from urllib.parse import unquote

_URL = re.compile(
    r"postgres(?:ql)?://(?:(?P<user>[^@/:]*)(?::(?P<password>[^@/]*))?@)?"
    r"(?P<hosts>[^/?]*)(?:/(?P<dbname>[^?]*))?(?:\?(?P<query>.*))?"
)
_HOST_AND_PORT = re.compile(r"(?:\[([^\]]+)\]|([^:\[]*))(?::(.*))?")
_PAIR = re.compile(r"(\w+)\s*=\s*(?:'((?:\\.|[^'\\])*)'|(?!')((?:\\.|[^\s\\])*))\s*")

# asyncpg reads the variables for the user, the password, the database and the TLS files itself.
_VARIABLES = {
    "host": "PGHOST",
    "hostaddr": "PGHOSTADDR",
    "port": "PGPORT",
    "options": "PGOPTIONS",
    "connect_timeout": "PGCONNECT_TIMEOUT",
    "sslmode": "PGSSLMODE",
    "sslrootcert": "PGSSLROOTCERT",
    "sslcertmode": "PGSSLCERTMODE",
    "sslcrldir": "PGSSLCRLDIR",
    "requiressl": "PGREQUIRESSL",
    "channel_binding": "PGCHANNELBINDING",
    "gssencmode": "PGGSSENCMODE",
    "require_auth": "PGREQUIREAUTH",
    "requirepeer": "PGREQUIREPEER",
}


def read_parameters(text: str) -> dict[str, str]:
    """The string's parameters, then its service's, then the environment's. Raises ValueError.

    No error quotes the string, which may hold a password.
    """
    text = text.strip()
    given = _parse_url(url) if (url := _URL.fullmatch(text)) else _parse_pairs(text)
    service = given.pop("service", None) or os.environ.get("PGSERVICE")
    from_environment = {name: os.environ.get(variable, "") for name, variable in _VARIABLES.items()}
    sources = (from_environment, _read_service(service) if service else {}, given)
    return {name: value for source in sources for name, value in source.items() if value}


def _parse_url(url: re.Match[str]) -> dict[str, str]:
    found = {name: url[name] or "" for name in ("user", "password", "dbname")}
    hosts, ports = [], []
    for server in url["hosts"].split(","):
        if not (address := _HOST_AND_PORT.fullmatch(server)):
            raise ValueError("write an IPv6 address in brackets, as in [::1]:5432")
        hosts.append(address[1] or address[2])
        ports.append(address[3] or "")
    found |= {"host": ",".join(hosts), "port": ",".join(ports) if any(ports) else ""}
    for pair in filter(None, (url["query"] or "").split("&")):
        name, equals, value = pair.partition("=")
        if not equals:
            raise ValueError("write each parameter after the ? as name=value")
        found[unquote(name)] = value
    return {name: unquote(value) for name, value in found.items()}


def _parse_pairs(text: str) -> dict[str, str]:
    r"""
    >>> _parse_pairs(r"host=db port = 6432 password='it\'s long'")
    {'host': 'db', 'port': '6432', 'password': "it's long"}
    """
    found, position = {}, 0
    while position < len(text):
        if not (pair := _PAIR.match(text, position)):
            raise ValueError("write it as postgresql://user@host/database, or as key=value pairs")
        found[pair[1]] = re.sub(r"\\(.)", r"\1", pair[2] or pair[3] or "")
        position = pair.end()
    return found


def _read_service(name: str) -> dict[str, str]:
    files = [Path(os.environ.get("PGSERVICEFILE") or Path.home() / ".pg_service.conf")]
    if folder := os.environ.get("PGSYSCONFDIR"):
        files.append(Path(folder, "pg_service.conf"))
    for file in files:
        services = configparser.ConfigParser(interpolation=None, strict=False)
        try:
            services.read(file, encoding="utf-8")
        except configparser.Error:
            raise ValueError(f"{file} is not a service file of [name] and key=value") from None
        if name in services:
            return dict(services[name])
    raise ValueError(f"there is no service {name!r} in {files[0]}; add it, or set PGSERVICEFILE")
