"""Running an analysis or an experiment on a competition's record, as far as consent allows."""

from django.db import transaction

from competition.models import Competition, DatabaseStore, Study
from competition.play import jobs
from competition.play.exporting import read_record, stream_record
from competition.play.setup import find
from competition.research import studies
from competition.research.replay import Turn, replay
from competition.research.reports import Report
from rankers.store import using


def run_study(competition: Competition, study: studies.Study) -> Report:
    with using(DatabaseStore()):
        return study.run(read_record(competition), lambda slug: read_record(find(slug)))


@transaction.atomic
def ask_for_study(competition: Competition, study: studies.Study) -> Study:
    row = competition.studies.create(settings=study.dump())
    jobs.enqueue(jobs.Task.STUDY, row)
    return row


def finish_study(row: Study) -> None:
    report = run_study(row.competition, studies.STUDIES.read(row.settings))
    Study.objects.filter(pk=row.pk).update(report=report.model_dump_json())


def replay_of(competition: Competition, match: str) -> dict[int, list[Turn]]:
    return replay(stream_record(competition, only=match).whole(), match)
