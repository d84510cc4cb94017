"""Which proxy the environment names for an address."""

from urllib.parse import urlsplit
from urllib.request import getproxies_environment, proxy_bypass_environment  # type: ignore[attr-defined]


def proxy_for(url: str) -> str | None:
    """Looked up for this address alone: left to itself, httpx refuses to start over a proxy that it never needs."""
    address, proxies = urlsplit(url), getproxies_environment()
    if any(proxy_bypass_environment(host, proxies) for host in (address.netloc, address.hostname or "")):
        return None
    proxy = proxies.get(address.scheme) or proxies.get("all")
    return proxy and (proxy if "://" in proxy else f"http://{proxy}")
