from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from competition.rules.changes import changes
from competition.rules.ordering import order
from competition.rules.settings import Rules
from rankers.text import normalise, terms


def standings(scores, seed=1):
    return order(scores, rules=Rules(), seed=seed, match="m", round_number=1)


def test_tied_seats_share_the_mean_of_their_points():
    found = standings([5.0, 9.0, 5.0, 5.0, 1.0])
    assert [s.points for s in found] == [1, 3, 1, 1, 0]
    assert [s.tied for s in found] == [True, False, True, True, False]


@given(st.lists(st.integers(0, 3).map(float), min_size=2, max_size=8), st.integers(0, 99))
def test_positions_follow_scores_and_no_point_is_lost(scores, seed):
    found = sorted(standings(scores, seed), key=lambda s: s.position)
    assert [s.position for s in found] == list(range(1, len(scores) + 1))
    assert [s.score for s in found] == sorted(scores, reverse=True)
    assert sum(s.points for s in found) == pytest.approx(sum([3, 2, 1][: len(scores)]))


def test_ties_favour_no_slot():
    firsts = Counter([s.position for s in standings([0.0] * 4, n)].index(1) for n in range(2000))
    assert all(430 < firsts[slot] < 570 for slot in range(4))


@given(*[st.text(st.sampled_from("ab \n中"), max_size=30).map(normalise)] * 2)
def test_changes_hold_both_texts(before, after):
    found = changes(before, after)
    assert "".join(run for kind, run in found.runs if kind != "removed") == after
    assert [t for kind, run in found.runs if kind != "added" for t in terms(run)] == terms(before)
    assert found.added - found.removed == len(terms(after)) - len(terms(before))
