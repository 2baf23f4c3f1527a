"""A recorded competition. These classes are the JSON export, and give its schema."""

from collections import Counter
from collections.abc import Hashable, Iterable
from typing import Annotated, Any, Literal, Self

from pydantic import AwareDatetime, BaseModel, ConfigDict, Field, ValidationError, model_validator

from rankers.errors import Problem
from rankers.settings import explain

FORMAT: Literal["rankoff/1"] = "rankoff/1"
Id = Annotated[str, Field(min_length=1, max_length=200)]
Whole = Annotated[int, Field(ge=-(2**31), lt=2**31)]
Count = Annotated[int, Field(ge=1, lt=2**31)]


class _Part(BaseModel):
    model_config = ConfigDict(
        extra="forbid", allow_inf_nan=False, json_schema_serialization_defaults_required=True
    )


class Competition(_Part):
    slug: str
    title: str = ""
    seed: int | None = Field(None, ge=0, lt=2**63)
    rules: dict[str, Any] = {}
    ranker: dict[str, Any] = Field({}, description="Full settings, with the model's hash.")


class Judgments(_Part):
    relevance: Whole | None = None
    stuffing: Whole | None = None
    quality: Whole | None = None


class InitialJudgments(Judgments):
    docno: Id


class Topic(_Part):
    id: Id
    queries: list[str] = []
    description: str | None = None
    initial_document: str | None = None
    initial_judgments: InitialJudgments | None = None


class Publisher(_Part):
    id: Id
    kind: Literal["human", "bot"]
    agent: dict[str, Any] | None = None


class Match(_Part):
    id: Id
    topic: Id
    publishers: list[Id] = Field(description="In the order of their seats' slots.")


class Round(_Part):
    number: Count
    opened_at: AwareDatetime | None = None
    deadline: AwareDatetime | None = None
    closed_at: AwareDatetime | None = None
    published_at: AwareDatetime | None = None
    rules: dict[str, Any] = {}
    ranker: dict[str, Any] = {}


class Placement(_Part):
    query: str | None
    position: Count = Field(description="1 is the top. The seed orders tied documents.")
    score: float | None = Field(None, description="The ranker's score, before any penalty.")
    tied: bool | None = None
    points: float | None = None
    penalties: list[str] = []


class Document(_Part):
    docno: Id
    round: Count
    match: Id
    topic: Id
    publisher: Id
    text: str | None
    withheld: bool = False
    carried_over: bool | None = Field(None, description="True if nothing was handed in.")
    points: float | None = Field(None, description="The mean over the topic's queries.")
    relevance: Whole | None = None
    stuffing: Whole | None = None
    quality: Whole | None = None
    placements: list[Placement] = Field([], description="Those that publishers saw.")


def _once(what: str, keys: Iterable[Hashable]) -> None:
    for key, count in Counter(keys).items():
        if count > 1:
            raise ValueError(f"{what} {key} appears {count} times")


class Record(_Part):
    """A ranking competition. What is not known is null or empty."""

    format: Literal["rankoff/1"]
    competition: Competition
    topics: list[Topic]
    publishers: list[Publisher]
    matches: list[Match]
    rounds: list[Round]
    documents: list[Document]

    @model_validator(mode="after")
    def _holds_together(self) -> Self:
        _once("topic", (topic.id for topic in self.topics))
        _once("publisher", (publisher.id for publisher in self.publishers))
        _once("match", (match.id for match in self.matches))
        _once("round", (round_.number for round_ in self.rounds))
        _once("document", (document.docno for document in self.documents))
        _once("seat", ((m.id, publisher) for m in self.matches for publisher in m.publishers))
        _once("turn", ((d.round, d.match, d.publisher) for d in self.documents))
        topics, publishers = {t.id for t in self.topics}, {p.id for p in self.publishers}
        for match in self.matches:
            if match.topic not in topics or not publishers.issuperset(match.publishers):
                raise ValueError(f"match {match.id} names a topic or publisher that is not listed")
        seats = {(m.id, m.topic, publisher) for m in self.matches for publisher in m.publishers}
        rounds = {round_.number for round_ in self.rounds}
        for d in self.documents:
            if d.round not in rounds or (d.match, d.topic, d.publisher) not in seats:
                raise ValueError(f"document {d.docno} names a round or seat that is not listed")
            if d.withheld != (d.text is None):
                raise ValueError(f"document {d.docno} must have a text unless it is withheld")
        return self

    def to_json(self) -> str:
        return self.model_dump_json(indent=1) + "\n"

    @classmethod
    def from_json(cls, text: str) -> Self:
        try:
            return cls.model_validate_json(text)
        except ValidationError as error:
            raise Problem(f"This is not a whole {FORMAT} export.\n{explain(error)}") from error


def schema() -> dict[str, Any]:
    dialect = {"$schema": "https://json-schema.org/draft/2020-12/schema"}
    return dialect | Record.model_json_schema(mode="serialization")
