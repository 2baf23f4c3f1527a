"""Tables and their constraints. What can happen to them is in `competition.play`."""

from competition.models.people import Publisher
from competition.models.results import Document, Placement, Ranking
from competition.models.rounds import Draft, Match, Round, Seat, Submission
from competition.models.setup import Bot, Competition, Topic
from competition.models.work import DatabaseStore, Job, StoredValue

__all__ = [
    "Bot",
    "Competition",
    "DatabaseStore",
    "Document",
    "Draft",
    "Job",
    "Match",
    "Placement",
    "Publisher",
    "Ranking",
    "Round",
    "Seat",
    "StoredValue",
    "Submission",
    "Topic",
]
