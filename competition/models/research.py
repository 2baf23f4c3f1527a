"""Judges and their votes, and studies with their results."""

import hashlib
import secrets

from django.db import models
from django.utils import timezone

from competition.models.setup import Competition


def new_judge_key() -> str:
    return f"j{secrets.token_hex(3)}"


class Judge(models.Model):
    competition = models.ForeignKey(Competition, models.CASCADE, related_name="judges")
    #: The id in exports.
    key = models.CharField(max_length=200, default=new_judge_key)
    name = models.CharField(max_length=200)
    #: The secret part of the judge's link. Null for a model or an import, and once revoked.
    token = models.CharField(max_length=64, null=True, unique=True)  # noqa: DJ001
    #: A language model's settings. Null for a person.
    model = models.JSONField(null=True)

    class Meta:
        ordering = ("id",)
        constraints = (models.UniqueConstraint(fields=["competition", "key"], name="judge_key"),)

    def __str__(self) -> str:
        return self.name or self.key


class Vote(models.Model):
    """On a text for a topic, and so on every document that holds that text."""

    judge = models.ForeignKey(Judge, models.CASCADE, related_name="votes")
    digest = models.CharField(max_length=32)
    relevant = models.BooleanField()
    verdict = models.CharField(max_length=7)

    class Meta:
        constraints = (models.UniqueConstraint(fields=["judge", "digest"], name="one_vote"),)

    def __str__(self) -> str:
        return self.verdict

    @staticmethod
    def digest_of(topic: str, text: str) -> str:
        return hashlib.blake2b(f"{topic}\n{text}".encode(), digest_size=16).hexdigest()


class Study(models.Model):
    """An analysis or an experiment that was asked for in the admin. Its report holds no text."""

    competition = models.ForeignKey(Competition, models.CASCADE, related_name="studies")
    settings = models.JSONField()
    asked_at = models.DateTimeField(default=timezone.now)
    #: JSON as text, since PostgreSQL's own type would reorder the columns of its tables.
    report = models.TextField(blank=True)

    def __str__(self) -> str:
        return str(self.settings["kind"])
