from django.db import models

from competition.models.setup import Competition


class Publisher(models.Model):
    class Kind(models.TextChoices):
        HUMAN = "human"
        BOT = "bot"

    competition = models.ForeignKey(Competition, models.CASCADE, related_name="publishers")
    kind = models.CharField(max_length=5, choices=Kind, default=Kind.HUMAN)
    #: The id in exports, dealt at random on seating so that it says nothing of the roster.
    key = models.CharField("id in exports", max_length=200, blank=True)
    name = models.CharField(max_length=200)
    email = models.EmailField(blank=True)
    platform_ids = models.JSONField(default=dict)
    #: The secret part of a student's link. Null for bots, and once revoked.
    token = models.CharField(max_length=64, null=True, unique=True)  # noqa: DJ001
    agent = models.JSONField(null=True)

    class Meta:
        constraints = (
            models.UniqueConstraint(
                fields=["competition", "key"], condition=~models.Q(key=""), name="publisher_key"
            ),
        )

    def __str__(self) -> str:
        return self.name or self.key

    @property
    def is_bot(self) -> bool:
        return self.kind == self.Kind.BOT
