"""Which of last round's losers wins? Raifer et al. (2017), section 6, Tables 1 to 3.

Each round is tested by classifiers that were fitted and tuned on the other rounds' cases. Where
candidates tie, and for the random baseline, a case scores what a fair draw would on average.
"""

import hashlib
import warnings
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import product
from random import Random
from statistics import fmean
from typing import Any

from competition.research.candidates import FEATURES, PAPER, Case
from competition.research.reports import Chart, Row, Table
from competition.research.statistics import Mean, paired_test
from rankers import progress
from rankers.store import kept

#: A polynomial SVM's time grows with the square of its cases.
MAX_TRAINING = 600
_VERSION = 1
_COSTS = (1, 10, 50, 100)
#: The paper's choices, the simplest first. Ablations keep one forest, so that only features differ.
_GRIDS: dict[str, list[tuple[int, ...]]] = {
    "LReg": [(cost,) for cost in _COSTS],
    "LSVM": [(cost,) for cost in _COSTS],
    "PSVM": list(product(_COSTS, (2, 3, 4, 5))),
    "RForest": list(product((10, 50, 100, 500), (10, 20, 30))),
}
_ONE_FOREST = [(100, 30)]
_MACRO, _QUERY, _STOP, _OTHER = (list(range(a, b)) for a, b in ((0, 3), (3, 7), (7, 11), (11, 15)))
_ALL = _MACRO + _QUERY + _STOP + _OTHER
_SUBSETS = {
    "query": _QUERY,
    "stopwords": _STOP,
    "other": _OTHER,
    "query + stopwords": _QUERY + _STOP,
    "query + other": _QUERY + _OTHER,
    "stopwords + other": _STOP + _OTHER,
    "micro": _QUERY + _STOP + _OTHER,
    "macro": _MACRO,
    "macro + query": _MACRO + _QUERY,
    "macro + stopwords": _MACRO + _STOP,
    "macro + other": _MACRO + _OTHER,
    "all 15": _ALL,
}


def _classifier(name: str, *settings: int) -> Any:
    from sklearn.ensemble import RandomForestClassifier
    from sklearn.linear_model import LogisticRegression
    from sklearn.svm import SVC, LinearSVC

    first, last = settings[0], settings[-1]
    if name == "LReg":
        return LogisticRegression(C=first, l1_ratio=1, solver="liblinear", random_state=0)
    if name == "LSVM":
        return LinearSVC(C=first, penalty="l1", dual=False, random_state=0)
    if name == "PSVM":
        return SVC(C=first, kernel="poly", degree=last, max_iter=200_000)
    return RandomForestClassifier(first, max_leaf_nodes=last, random_state=0)


def _hit(scores: Sequence[float], winner: int) -> float:
    best = max(scores)
    return (scores[winner] == best) / sum(score == best for score in scores)


def _accuracy(case: Case, hit: float) -> float:
    """A wrong guess misjudges two candidates."""
    return 1 - 2 * (1 - hit) / len(case.past_wins)


def _hits(model: Any, cases: Sequence[Case], columns: list[int]) -> list[float]:
    import numpy as np

    rows = np.vstack([case.features[:, columns] for case in cases])
    forest = not hasattr(model, "decision_function")
    scores = model.predict_proba(rows)[:, 1] if forest else model.decision_function(rows)
    parts = np.split(scores.round(9), np.cumsum([len(case.past_wins) for case in cases])[:-1])
    return [_hit(part.tolist(), case.winner) for part, case in zip(parts, cases, strict=True)]


def fit(name: str, training: Sequence[Case], columns: list[int], grid: Sequence[Any]) -> Any:
    """With the settings that are most accurate on these same cases, as in the paper."""
    import numpy as np
    from sklearn import config_context
    from sklearn.exceptions import ConvergenceWarning

    rows = np.vstack([case.features[:, columns] for case in training])
    labels = [n == case.winner for case in training for n in range(len(case.past_wins))]
    best, best_accuracy = None, -1.0
    with config_context(skip_parameter_validation=True), warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)
        for settings in grid:
            model = _classifier(name, *settings).fit(rows, labels)
            accuracy = (
                fmean(map(_accuracy, training, _hits(model, training, columns))) if grid[1:] else 1
            )
            if accuracy > best_accuracy:
                best, best_accuracy = model, accuracy
            if accuracy == 1:
                break
    return best


def _held_out(
    cases: Sequence[Case], name: str, columns: list[int], grid: Sequence[Any], gap: int = 0
) -> tuple[list[float | None], list[float]]:
    """Each case's chance of a right guess, and the mean importance of each column.

    A `gap` also keeps that many rounds after the tested one out of its training.
    """

    def work() -> tuple[list[float | None], list[float]]:
        hits: dict[int, float] = {}
        weights = []
        for number in sorted({case.round for case in cases}):
            training = [case for case in cases if not 0 <= case.round - number <= gap]
            if len(training) > MAX_TRAINING:
                training = Random(0).sample(training, MAX_TRAINING)
            if training:
                model = fit(name, training, columns, grid)
                tested = {n: case for n, case in enumerate(cases) if case.round == number}
                hits |= zip(tested, _hits(model, [*tested.values()], columns), strict=True)
                weights.append(getattr(model, "feature_importances_", ()))
        return [hits.get(n) for n in range(len(cases))], [*map(fmean, zip(*weights, strict=True))]

    data = b"".join(b"%d %d" % (c.round, c.winner) + c.features.tobytes() for c in cases)
    return kept(
        ["prediction", _VERSION, hashlib.sha256(data).hexdigest(), name, columns, grid, gap], work
    )


class _Scores:
    def __init__(self, cases: Sequence[Case], scored: Sequence[tuple[float, float] | None]) -> None:
        self.accuracy, self.f1 = Mean(), Mean()
        for case, pair in zip(cases, scored, strict=True):
            if pair:
                self.accuracy.add(case.match, pair[0])
                self.f1.add(case.match, pair[1])

    @classmethod
    def of_hits(cls, cases: Sequence[Case], hits: Sequence[float | None]) -> "_Scores":
        """With one winner and one guess, a case's F1 is 1 or 0."""
        pairs = zip(cases, hits, strict=True)
        return cls(cases, [None if hit is None else (_accuracy(c, hit), hit) for c, hit in pairs])

    def row(self, lost: int) -> Row:
        return {"accuracy": self.accuracy.row()["mean"]} | self.f1.row("f1") | {"lost": lost}

    def against(self, other: "_Scores", tests: int) -> Row:
        return paired_test(self.f1.by_unit(), other.f1.by_unit(), tests)


def _baselines(cases: Sequence[Case]) -> dict[str, _Scores]:
    sizes = [len(case.past_wins) for case in cases]
    return {
        "Random": _Scores.of_hits(cases, [1 / size for size in sizes]),
        "Majority": _Scores.of_hits(cases, [_hit(c.past_wins, c.winner) for c in cases]),
        "AllWinners": _Scores(cases, [(1 / size, 2 / (size + 1)) for size in sizes]),
        "AllLosers": _Scores(cases, [(1 - 1 / size, 0) for size in sizes]),
    }


def _rank_gap(cases: Sequence[Case], column: int) -> float:
    """The winner's reciprocal rank by falling value, less that by rising value."""

    def reciprocal(values: Any, winner: int) -> float:
        above, level = int((values > values[winner]).sum()), int((values == values[winner]).sum())
        return fmean(1 / (above + place) for place in range(1, level + 1))

    return fmean(
        reciprocal(c.features[:, column], c.winner) - reciprocal(-c.features[:, column], c.winner)
        for c in cases
    )


def prediction(cases: Sequence[Case], lost: int) -> Iterator[Table]:
    """Needs cases from at least two rounds."""
    steps = iter(range(total := 2 * len(_GRIDS) + len(_SUBSETS) + len(PAPER) + 1))

    def test(name: str, columns: list[int], grid: Sequence[Any], gap: int = 0) -> _Scores:
        progress.report("Fitting classifiers", next(steps), total)
        return _Scores.of_hits(cases, _held_out(cases, name, columns, grid, gap)[0])

    forest: Callable[..., _Scores] = partial(test, "RForest", grid=_ONE_FOREST)
    baselines = _baselines(cases)
    papers = {name: test(name, _ALL, grid) for name, grid in _GRIDS.items()}
    yield Table(
        name="winner_prediction",
        title="Winner prediction",
        about="The paper's 15 features, leaving one round out. The interval is F1's.",
        rows=[{"name": name} | scores.row(lost) for name, scores in (baselines | papers).items()],
        chart=Chart(x="name", y="f1", marks="bars"),
    )
    every = list(range(len(FEATURES)))
    ours = {name: test(name, every, grid) for name, grid in _GRIDS.items()}
    yield Table(
        name="winner_prediction_added",
        title=f"Winner prediction with {len(FEATURES) - len(PAPER)} more features",
        about="The test is against the same classifier on the paper's features, by match.",
        rows=[{"name": n} | s.row(lost) | s.against(papers[n], len(ours)) for n, s in ours.items()],
    )
    yield Table(
        name="winner_prediction_tests",
        title="Classifiers against baselines",
        about="Paired t-tests of F1 by match, with Bonferroni's correction.",
        rows=[
            {"name": name, "baseline": other} | papers[name].against(baselines[other], 16)
            for name, other in product(papers, baselines)
        ],
    )
    subsets = {name: forest(columns) for name, columns in _SUBSETS.items()}
    subsets["all 15, next round left out too"] = forest(_ALL, gap=1)
    yield Table(
        name="ablations",
        title="Subsets of the features",
        about="One forest, of 100 trees and 30 leaves. The next round's cases look back on the "
        "tested round's texts, so the last row leaves them out of training as well.",
        rows=[{"features": name} | scores.row(lost) for name, scores in subsets.items()],
    )
    weights = _held_out(cases, "RForest", _ALL, _ONE_FOREST)[1]
    yield Table(
        name="feature_importance",
        title="Single features",
        about="That forest's importance of each, its accuracy without it, and the paper's ΔMRR.",
        rows=[
            {"feature": name, "importance": weights[column]}
            | {"accuracy_without": forest([c for c in _ALL if c != column]).row(0)["accuracy"]}
            | {"delta_mrr": _rank_gap(cases, column)}
            for column, name in enumerate(PAPER)
        ],
        chart=Chart(x="feature", y="importance", marks="bars"),
    )
