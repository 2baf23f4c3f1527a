"""A bot's turn."""

from agents.registry import AGENTS
from competition.models import Round, Seat
from competition.play import jobs
from competition.play.locks import locked
from competition.play.seat_view import read_view
from competition.play.writing import copies_a_rival, hand_in, text_in_force
from competition.rules.chance import draw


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
    random = draw(competition.seed or 0, "bot", seat.match.key, seat.slot, round_.number)
    text = AGENTS.read(seat.publisher.agent).play(view, random)
    with locked(competition):
        if view != read_view(seat, published=round_.number - 1):
            raise jobs.NotYet  # Staff have hidden a text that it read.
        # Like a student who heeds the editor's warning, a bot hands in no copy.
        changed = text != text_in_force(seat)[0] and not copies_a_rival(seat, text)
        if changed and _still_wanted(seat, round_):
            hand_in(seat, round_, text)
