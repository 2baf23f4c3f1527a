"""Making the matches, as the first round opens."""

from itertools import count, cycle

from agents.lexical import Lexical
from competition.models import Competition, Match, Publisher, Seat
from competition.play.students import students_of
from competition.rules.chance import draw
from competition.rules.pseudonyms import pseudonyms
from competition.rules.seating import seat_students


def seat_everyone(competition: Competition) -> None:
    """Seat the students and the bots that were asked for. More bots fill what is left."""
    rules, secret = competition.game_rules, competition.secret
    topics, students = list(competition.topics.all()), list(students_of(competition))
    bots = list(competition.bots.all())
    reserved = [bot.pinned_agent for bot in bots for _ in range(bot.per_match)]
    only_fillers = [bot.pinned_agent for bot in bots if bot.per_match == 0]
    fillers = cycle(only_fillers or [bot.pinned_agent for bot in bots] or [Lexical().dump()])
    tables = seat_students(
        students=len(students),
        topics=len(topics),
        places=rules.seats_per_match - len(reserved),
        matches_each=rules.matches_per_student,
        random=draw(secret, "tables"),
    )

    matches: dict[str, Match] = {}
    players, seats = [], []
    copies = {topic.key: count(1) for topic in topics}
    for table in tables:
        topic = topics[table.topic]
        names = (topic.key if n == 1 else f"{topic.key}_{n}" for n in copies[topic.key])
        key = next(name for name in names if name not in matches)
        match = matches[key] = Match(competition=competition, topic=topic, key=key)
        empty = rules.seats_per_match - len(table.students) - len(reserved)
        new_bots = [
            Publisher(competition=competition, kind=Publisher.Kind.BOT, agent=agent)
            for agent in reserved + [next(fillers) for _ in range(empty)]
        ]
        players += new_bots
        publishers = [students[index] for index in table.students] + new_bots
        draw(secret, "slots", key).shuffle(publishers)
        aliases = pseudonyms(len(publishers), draw(secret, "pseudonyms", key))
        for slot, (publisher, alias) in enumerate(zip(publishers, aliases, strict=True)):
            code = draw(secret, "code", key, slot).randbytes(8).hex()
            seats.append(
                Seat(match=match, publisher=publisher, slot=slot, pseudonym=alias, code=code)
            )

    for prefix, group in (("s", students), ("b", players)):
        for number, publisher in enumerate(draw(secret, prefix).sample(group, len(group)), 1):
            publisher.key = f"{prefix}{number:0{len(str(len(group)))}}"
    Publisher.objects.bulk_update(students, ["key"], batch_size=200)
    Publisher.objects.bulk_create(players)
    Match.objects.bulk_create(matches.values())
    Seat.objects.bulk_create(seats)
