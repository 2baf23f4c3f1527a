from collections import Counter
from itertools import combinations
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from competition.rules.seating import seat_students


@given(st.integers(1, 40), st.integers(1, 6), st.integers(1, 3), st.integers(0, 9))
def test_everyone_is_seated_evenly_and_gets_no_topic_twice(students, places, each, spare):
    tables = seat_students(
        students=students, topics=each + spare, places=places, matches_each=each, random=Random(1)
    )
    sizes = [len(table.students) for table in tables]
    assert min(2, students, places) <= min(sizes) <= max(sizes) <= min(sizes) + 1
    assert max(sizes) <= places + (places == 2 and students % 2)
    for student in range(students):
        assert len({table.topic for table in tables if student in table.students}) == each
    assert sum(sizes) == students * each


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize(
    ("students", "places", "most"), [(52, 5, 1), (500, 4, 1), (16, 4, 1), (12, 4, 2)]
)
def test_no_pair_meets_more_often_than_needed(students, places, most, seed):
    tables = seat_students(
        students=students, topics=31, places=places, matches_each=3, random=Random(seed)
    )
    met = Counter(pair for table in tables for pair in combinations(sorted(table.students), 2))
    assert max(met.values()) == most
