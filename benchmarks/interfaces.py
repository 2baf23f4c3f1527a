"""Times what users wait for, at several class sizes: python -m benchmarks.interfaces [SIZE...]

Each game has the course preset's rules with three matches a student, BM25 and consent. Pages go
through Django's test client, so the figures leave out the network; commands are whole processes.
"""

import os
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from random import Random
from statistics import median

MANAGE = Path(__file__).resolve().parents[1] / "manage.py"
ROUNDS = 3
results: dict[str, dict[int, float]] = defaultdict(dict)


def timed(name: str, size: int, action: Callable[[], object], repeats: int = 3) -> None:
    seconds = []
    for _ in range(repeats):
        started = time.perf_counter()
        answer = action()
        seconds.append(time.perf_counter() - started)
        assert getattr(answer, "status_code", 200) < 400, name
    results[name][size] = median(seconds)
    print(size, name, f"{median(seconds):.3f}", file=sys.stderr)


def measure(size: int) -> None:
    from django.contrib.auth.models import User
    from django.db import transaction
    from django.test import Client

    from competition.admin.pages import url
    from competition.models import Seat
    from competition.play.checking import check_setup
    from competition.play.enrolling import enrol
    from competition.play.grades import finalise
    from competition.play.rounds import close_round, open_round
    from competition.play.setup import create_competition
    from competition.play.work import run_any, run_next
    from competition.play.writing import hand_in
    from competition.records.presets import PRESETS
    from competition.records.roster import read_roster
    from competition.rules.settings import Rules

    random, slug = Random(size), f"class-{size}"
    rules = Rules(rounds=ROUNDS, matches_per_student=3, ask_consent=True)
    competition = create_competition(replace(PRESETS["course"].plan(slug, slug), rules=rules))
    check_setup(competition)
    roster = "name,email\n" + "".join(f"Student {n},s{n}@uni.example\n" for n in range(size))
    timed("Import the roster", size, lambda: enrol(competition, read_roster(roster.encode())), 1)
    admin, student = Client(headers={"Host": "localhost"}), Client(headers={"Host": "localhost"})
    admin.force_login(User.objects.create_superuser(slug))
    timed("Admin: seating preview", size, lambda: admin.get(url(competition, "seating")), 1)
    timed("Admin: check", size, lambda: admin.get(url(competition, "check")), 1)
    timed("Open round 1", size, lambda: open_round(competition, 1), 1)
    seats = Seat.objects.filter(match__competition=competition, publisher__kind="human")
    seats = list(seats.select_related("publisher", "match__topic", "match__competition"))
    student.get(f"/in/{seats[0].publisher.token}/")
    page = f"/c/{slug}/seat/{seats[0].code}/"

    def drain() -> None:
        time.sleep(0.25)
        while run_any():
            pass

    def publish(number: int) -> None:
        close_round(competition, number)
        run_next("publish")

    for number in range(1, ROUNDS + 1):
        round_ = competition.rounds.get(number=number)
        with transaction.atomic():
            for seat in seats:
                words = seat.match.topic.initial_document.split()
                hand_in(seat, round_, " ".join(random.choices(words, k=120)), copy=False)
        if number == ROUNDS:
            form = {"version": 0, "round": number, "editor": "bench"}
            posts = (form | {"text": f"Text {n}", "sequence": n} for n in range(1, 99))
            htmx = {"HX-Request": "true"}
            timed("Student: match page", size, lambda: student.get(page), 21)
            for name, action in (("autosave", {"action": "save"}), ("submit", {})):
                timed(
                    f"Student: {name}",
                    size,
                    lambda a=action, p=posts, h=htmx: student.post(page, next(p) | a, headers=h),
                    21,
                )
            for name in ("run", "monitor", "students"):
                timed(f"Admin: {name}", size, lambda n=name: admin.get(url(competition, n)))
        timed("Workers: a round's bots and scoring", size, drain, 1)
        timed("Close and publish a round", size, lambda n=number: publish(n), 1)
    for name in ("rankings", "review", "grades"):
        timed(f"Admin: {name}", size, lambda n=name: admin.get(url(competition, n)), 1)
    timed("Make the grades final", size, lambda: finalise(competition), 1)
    competition.publishers.filter(pk__in=[s.publisher_id for s in seats[::2]]).update(
        consent="given"
    )

    def command(*arguments: str) -> Callable[[], object]:
        return lambda: subprocess.run(
            [sys.executable, MANAGE, *arguments], check=True, capture_output=True
        )

    file = f"{os.environ['RANKOFF_HOME']}/{slug}.json"
    timed("`links`", size, command("links", slug), 1)
    timed("`export`", size, command("export", slug, "--output", file), 1)
    timed("`import_dataset`", size, command("import_dataset", file, "--slug", f"copy-{size}"), 1)


def main() -> None:
    sizes = [int(size) for size in sys.argv[1:]] or [50, 500]
    with tempfile.TemporaryDirectory() as home:
        os.environ["RANKOFF_HOME"] = home
        from competition.site import cli

        cli.setup()
        from competition.site.upgrading import migrate

        migrate()
        for size in sizes:
            measure(size)
    print("| seconds | " + " | ".join(f"{size} students" for size in sizes) + " |")
    print("|---|" + "--:|" * len(sizes))
    for name, by_size in results.items():
        print(f"| {name} | " + " | ".join(f"{by_size[size]:.3f}" for size in sizes) + " |")


if __name__ == "__main__":
    main()
