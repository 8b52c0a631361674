"""The forward proxy that the environment names for a URL."""

from base64 import b64encode
from contextlib import suppress
from ipaddress import ip_address, ip_network
from typing import NamedTuple
from urllib.parse import unquote_to_bytes
from urllib.request import getproxies, proxy_bypass

from yarl import URL

_THIS_MACHINE = ("127.0.0.1", "localhost", "::1")


class Proxy(NamedTuple):
    # Without the user and password, since errors quote it.
    url: URL
    headers: dict[str, str]


def proxy_for(url: URL) -> Proxy | None:
    proxies = getproxies()
    if url.scheme not in proxies or _is_direct(url, proxies.get("no", "")):
        return None
    given = proxies[url.scheme].strip()
    scheme, _, rest = (given if "://" in given else f"http://{given}").partition("://")
    # Not by `URL`, which would take part of a password with `/` or `#` in it for the host.
    credentials, _, address = rest.rpartition("@")
    with suppress(ValueError):
        proxy = URL(f"{scheme}://{address}").origin()
        if proxy.scheme in ("http", "https"):
            return Proxy(proxy, _signed_in(credentials))
    raise ValueError(f"write {url.scheme.upper()}_PROXY like http://proxy.example:3128")


def _is_direct(url: URL, no_proxy: str) -> bool:
    host = url.raw_host or ""
    # A key meant for this machine must not leave it by way of a proxy.
    if host in _THIS_MACHINE or proxy_bypass(f"{url.host_subcomponent}:{url.port}"):
        return True
    return any(_is_in(host, network.strip()) for network in no_proxy.split(","))


def _is_in(host: str, network: str) -> bool:
    with suppress(ValueError):  # either may be a name
        return ip_address(host) in ip_network(network, strict=False)
    return False


def _signed_in(credentials: str) -> dict[str, str]:
    if not credentials:
        return {}
    user, _, password = credentials.partition(":")
    token = b64encode(unquote_to_bytes(f"{user}:{password}")).decode()
    return {"Proxy-Authorization": f"Basic {token}"}
