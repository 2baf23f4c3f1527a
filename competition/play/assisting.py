"""Slow help with a set-up: suggested queries, and a trial game of bots alone."""

from dataclasses import replace

from django.db import transaction

from agents.queries import QUERY_AGENTS, QueryAgent
from competition.models import Competition, DatabaseStore, Staff, Topic
from competition.play import jobs
from competition.play.importing import import_record
from competition.play.plans import plan_of
from competition.play.setup import free_slug
from competition.research.simulation import simulate
from rankers.errors import Problem

PREVIEW_TOPICS, PREVIEW_ROUNDS = 3, 5


@transaction.atomic
def ask_for_queries(topic: Topic, agent: QueryAgent) -> None:
    Topic.objects.filter(pk=topic.pk).update(suggestions={"agent": agent.dump()})
    jobs.enqueue(jobs.Task.SUGGEST, topic.competition)


def suggest_queries(competition: Competition) -> None:
    for topic in competition.topics.all():
        if topic.suggestions.keys() == {"agent"}:
            agent = QUERY_AGENTS.read(topic.suggestions["agent"]).in_language(
                competition.rules["language"]
            )
            answer: dict[str, object]
            try:
                answer = {
                    "queries": agent.pinned().queries(
                        topic.description or "", competition.seed or 0
                    )
                }
            except Problem as problem:
                answer = {"error": str(problem)}
            unchanged = Topic.objects.filter(pk=topic.pk, suggestions=topic.suggestions)
            unchanged.update(suggestions=topic.suggestions | answer)


def preview_game(competition: Competition) -> None:
    """Play the first topics with bots in every seat, and keep the result as a record to browse."""
    plan = plan_of(competition)
    if not plan.topics:
        raise Problem("Add a topic first.")
    rules = plan.rules.model_copy(update={"rounds": min(plan.rules.rounds, PREVIEW_ROUNDS)})
    title = f"Preview of {plan.title}"[:200]
    plan = replace(plan, title=title, rules=rules, topics=plan.topics[:PREVIEW_TOPICS])
    record = simulate(plan, store=DatabaseStore())
    with transaction.atomic():
        Competition.objects.filter(preview_of=competition).delete()
        preview = import_record(record, free_slug(title))
        preview.preview_of = competition
        preview.save(update_fields=["preview_of"])
        for post in competition.staff.filter(role=Staff.Role.INSTRUCTOR):
            Staff.objects.create(competition=preview, user_id=post.user_id, role=post.role)
