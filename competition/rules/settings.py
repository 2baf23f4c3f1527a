"""The rules of a game. Students may know all of them."""

from typing import Annotated

from pydantic import Field

from rankers.settings import Settings

Points = Annotated[float, Field(ge=0)]


class Rules(Settings):
    rounds: int = Field(8, ge=1, le=100)
    seats_per_match: int = Field(5, ge=2, le=50, description="Students and bots together.")
    matches_per_student: int = Field(1, ge=1, le=10, description="Each on a different topic.")
    max_terms: int = Field(150, ge=5, le=1000, description="The longest text, in terms.")
    points: tuple[Points, ...] = Field(
        (3, 2, 1, 0),
        min_length=1,
        max_length=50,
        description="For first place, second place and so on. The last holds for all below.",
    )

    def points_for(self, position: int) -> float:
        return self.points[min(position, len(self.points)) - 1]
