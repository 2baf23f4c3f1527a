"""A bot's turn."""

from functools import partial

from agents.registry import AGENTS
from competition.models import Round, Seat
from competition.play import jobs
from competition.play.locks import locked
from competition.play.seat_view import read_view
from competition.play.writing import copies_a_rival, hand_in, text_in_force
from competition.rules.bots import chances, take_turn
from competition.rules.settings import Rules


def _still_wanted(seat: Seat, round_: Round) -> bool:
    """A bot may finish after the deadline, but not once the round's documents are fixed."""
    return not round_.documents.exists() and not round_.submissions.filter(seat=seat).exists()


def play_bot(seat_id: int, round_id: int) -> None:
    seat = Seat.objects.select_related("publisher", "match__topic", "match__competition").get(
        pk=seat_id
    )
    round_, competition = Round.objects.get(pk=round_id), seat.match.competition
    if not seat.publisher.agent or not _still_wanted(seat, round_):
        return
    view = read_view(seat, published=round_.number - 1)
    other_bots = round_.submissions.filter(seat__match=seat.match_id, seat__publisher__kind="bot")
    text = take_turn(
        AGENTS.read(seat.publisher.agent),
        view,
        chances(competition.seed or 0, seat.match.key, seat.slot, round_.number),
        rules=Rules.read(round_.rules),
        is_copy=partial(copies_a_rival, seat),
        taken=list(other_bots.values_list("text", flat=True)),
    )
    with locked(competition):
        if view != read_view(seat, published=round_.number - 1):
            raise jobs.NotYet  # Staff have hidden a text that it read.
        if text != text_in_force(seat)[0] and _still_wanted(seat, round_):
            hand_in(seat, round_, text)
