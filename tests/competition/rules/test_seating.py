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
    assert 1 <= min(sizes) <= max(sizes) <= min(places, min(sizes) + 1)
    for student in range(students):
        assert len({table.topic for table in tables if student in table.students}) == each
    assert sum(sizes) == students * each


@pytest.mark.parametrize("seed", range(10))
def test_the_2017_class_never_meets_more_than_twice(seed):
    tables = seat_students(students=52, topics=31, places=5, matches_each=3, random=Random(seed))
    met = Counter(pair for table in tables for pair in combinations(sorted(table.students), 2))
    assert max(met.values()) <= 2
