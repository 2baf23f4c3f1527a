"""Before a round opens: are the models there, does the ranker work, can everyone be seated?"""

from collections.abc import Sequence
from dataclasses import asdict, dataclass

from django.db import transaction

from agents.base import Agent
from agents.registry import AGENTS
from competition.models import Competition
from competition.play import jobs
from competition.play.locks import locked
from competition.play.setup import seats_problem
from competition.play.students import students_of
from competition.records.competition_file import topic_problem
from rankers.base import Ranker
from rankers.check import Check, check_ranker
from rankers.registry import RANKERS


@dataclass(frozen=True)
class Trial:
    """A ranker and some agents, pinned and tried."""

    ranker: Ranker
    check: Check
    agents: Sequence[Agent]


def try_out(ranker: Ranker, agents: Sequence[Agent]) -> Trial:
    """Download and load every model. Slow: never call this inside a transaction."""
    pinned_agents = [agent.pinned() for agent in agents]
    pinned = ranker.pinned()
    return Trial(pinned, check_ranker(pinned), pinned_agents)


@transaction.atomic
def keep_trial(competition: Competition, trial: Trial) -> None:
    competition.pinned_ranker, competition.ranker_check = trial.ranker.dump(), asdict(trial.check)
    competition.save(update_fields=["pinned_ranker", "ranker_check"])
    for bot, agent in zip(competition.bots.all(), trial.agents, strict=True):
        bot.pinned_agent = agent.dump()
        bot.save(update_fields=["pinned_agent"])


def check_setup(competition: Competition) -> None:
    agents = [bot.agent for bot in competition.bots.all()]
    trial = try_out(RANKERS.read(competition.ranker), [AGENTS.read(agent) for agent in agents])
    with locked(competition) as now:
        # If the instructor changed something meanwhile, another check is already queued.
        if now.ranker == competition.ranker and [bot.agent for bot in now.bots.all()] == agents:
            keep_trial(now, trial)


@transaction.atomic
def request_check(competition: Competition) -> None:
    competition.pinned_ranker, competition.ranker_check, competition.insisted = {}, {}, False
    competition.save(update_fields=["pinned_ranker", "ranker_check", "insisted"])
    jobs.enqueue(jobs.Task.CHECK, competition)


def insist(competition: Competition) -> None:
    """Play on with a ranker that its check found near chance."""
    competition.insisted = True
    competition.save(update_fields=["insisted"])


def obstacles(competition: Competition) -> list[str]:
    """Why the next round cannot open."""
    found: list[str | None] = []
    check = competition.check_result
    if check is None:
        found.append("The ranker has not passed its check yet.")
    elif not check.passed and not competition.insisted:
        found.append(f"{check} Choose another ranker, or insist on this one.")
    if not competition.started:
        rules, topics = competition.game_rules, list(competition.topics.all())
        bots = sum(bot.per_match for bot in competition.bots.all())
        found.append(seats_problem(rules, bots=bots, topics=len(topics)))
        found += [topic_problem(topic.plain(), rules) for topic in topics]
        if not students_of(competition).exists():
            found.append("There are no students. Add some.")
    return [problem for problem in found if problem]
