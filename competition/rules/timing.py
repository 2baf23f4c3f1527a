"""When a deadline must move so that nobody loses a round to the site."""

from datetime import datetime, timedelta

_SHORTEST_EXTENSION = timedelta(minutes=1)
_UNPLANNED_ROUND = timedelta(minutes=10)


def deadline_on_opening(now: datetime, start: datetime | None, deadline: datetime) -> datetime:
    """A round that opens late still gets half of its planned length."""
    if start is None or start >= deadline:
        return deadline if deadline > now else now + _UNPLANNED_ROUND
    return max(deadline, now + (deadline - start) / 2)


def last_tenth(opened: datetime, deadline: datetime) -> datetime:
    return deadline - (deadline - opened) / 10


def pulse_interval(at: datetime, deadline: datetime) -> timedelta:
    """How often the site notes that it is up: more often as the deadline nears."""
    return min(max((deadline - at) / 60, timedelta(seconds=0.5)), timedelta(seconds=30))


def deadline_after_outage(
    now: datetime, down_since: datetime, opened: datetime, deadline: datetime
) -> datetime:
    """Give back the time lost; if the deadline passed meanwhile, a whole last tenth from now."""
    if now < deadline:
        return deadline + max(now - down_since, _SHORTEST_EXTENSION)
    return now + max((deadline - opened) / 10, _SHORTEST_EXTENSION)
