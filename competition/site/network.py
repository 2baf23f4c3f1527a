"""At which address can the phones in a room reach this computer?"""

import ipaddress
import re
from collections.abc import Iterable

import ifaddr

_VIRTUAL = re.compile(r"docker|br-|veth|virbr|vmnet|vbox|u?tun|tap|wg|tailscale|zt|lxc|cni|bridge")


def best_first(interfaces: Iterable[tuple[str, str]]) -> list[str]:
    """IPv4 addresses, with those of real network cards before VPNs' and containers'."""
    usable = [
        (bool(_VIRTUAL.match(name)), not name.startswith(("wl", "en")), text)
        for name, text in interfaces
        if not ((address := ipaddress.ip_address(text)).is_loopback or address.is_link_local)
    ]
    return [text for *_, text in sorted(usable)]


def own_addresses() -> list[str]:
    return best_first(
        (adapter.name, ip.ip)
        for adapter in ifaddr.get_adapters()
        for ip in adapter.ips
        if isinstance(ip.ip, str)
    )


def is_this_computer(address: str) -> bool:
    return address.startswith("127.") or address in ("::1", *own_addresses())
