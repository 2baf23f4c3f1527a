"""Changing a set-up. Once a game has begun, nothing that would falsify its record may change."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from competition.models import Bot, Competition, Publisher, Round, Topic
from competition.play.checking import request_check
from competition.play.locks import locked, tell_students
from competition.play.setup import add_topics, complete, seats_problem
from competition.records.competition_file import BotPlan, topic_problem
from competition.rules.settings import Rules
from rankers import topics
from rankers.base import Ranker
from rankers.errors import Problem

#: The rules that may still change in play. They hold from the next round that opens.
OPEN_RULES = frozenset({"rounds"})


@contextmanager
def before_start(competition: Competition, what: str) -> Iterator[Competition]:
    with locked(competition) as competition:
        if competition.started:
            raise Problem(f"The competition has started, so its {what} can no longer change.")
        yield competition


def change_rules(competition: Competition, rules: Rules) -> None:
    with locked(competition) as competition:
        old = competition.game_rules
        changed = {name for name, value in rules if value != getattr(old, name)}
        if competition.started and (fixed := sorted(changed - OPEN_RULES)):
            raise Problem(f"The competition has started, so {fixed[0]} can no longer change.")
        begun = competition.rounds.exclude(state=Round.State.SCHEDULED).count()
        if rules.rounds < begun:
            raise Problem(f"{begun} rounds have begun, so there cannot be fewer.")
        competition.rules = rules.dump()
        competition.save(update_fields=["rules"])
        complete(competition)
        tell_students(competition)


def change_ranker(competition: Competition, ranker: Ranker) -> None:
    """It is checked, and then holds from the next round that opens."""
    with locked(competition) as competition:
        competition.ranker = ranker.dump()
        competition.save(update_fields=["ranker"])
        request_check(competition)


def change_bots(competition: Competition, bots: Sequence[BotPlan]) -> None:
    with before_start(competition, "bots") as competition:
        rules, seats = competition.game_rules, sum(bot.per_match for bot in bots)
        if problem := seats_problem(rules, bots=seats, topics=rules.matches_per_student):
            raise Problem(problem)
        competition.bots.all().delete()
        Bot.objects.bulk_create(
            Bot(competition=competition, agent=bot.agent.dump(), per_match=bot.per_match)
            for bot in bots
        )
        request_check(competition)


def save_topics(competition: Competition, new: Sequence[topics.Topic]) -> None:
    """Add topics. One whose id is already there replaces it."""
    with before_start(competition, "topics") as competition:
        for topic in new:
            if topic.initial_document and (problem := topic_problem(topic, competition.game_rules)):
                raise Problem(problem)
            fields = topic.model_dump(mode="json", exclude={"id"})
            if not competition.topics.filter(key=topic.id).update(**fields):
                add_topics(competition, [topic])


def remove_topic(topic: Topic) -> None:
    with before_start(topic.competition, "topics"):
        topic.delete()


def remove_student(student: Publisher) -> None:
    with before_start(student.competition, "students"):
        student.delete()
