from django.apps import AppConfig
from django.db.backends.signals import connection_created

from competition.site.database import without_nul


class CompetitionConfig(AppConfig):
    name = "competition"
    verbose_name = "Rankoff"

    def ready(self) -> None:
        connection_created.connect(without_nul)
