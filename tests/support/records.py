"""Small records, written out by hand."""

from competition.records.record import FORMAT, Record

INITIAL = "Bees make honey from the nectar of flowers."


def record_of(matches, bots=(), query="honey bees"):
    """For each match, its rounds; for each round, (publisher, text[, relevance]), best first."""
    documents = [
        {"docno": f"ROUND-{number:02}-{match}-{publisher}", "round": number, "match": match}
        | {"topic": match, "publisher": publisher, "text": text, "withheld": text is None}
        | {"relevance": grade[0] if grade else None}
        | {"placements": [{"query": query, "position": position}]}
        for match, rounds in matches.items()
        for number, ranking in enumerate(rounds, 1)
        for position, (publisher, text, *grade) in enumerate(ranking, 1)
    ]
    seated = {m: sorted({d["publisher"] for d in documents if d["match"] == m}) for m in matches}
    return Record.model_validate(
        {
            "format": FORMAT,
            "competition": {"slug": "made-up", "title": "Made up"},
            "topics": [
                {"id": m, "queries": [query], "initial_document": INITIAL}
                | {"description": "How do bees make honey in a hive?"}
                for m in matches
            ],
            "publishers": [
                {"id": p, "kind": "bot", "agent": {"kind": "mimic"}}
                if p in bots
                else {"id": p, "kind": "human"}
                for p in sorted({d["publisher"] for d in documents})
            ],
            "matches": [{"id": m, "topic": m, "publishers": seated[m]} for m in matches],
            "rounds": [{"number": n} for n in sorted({d["round"] for d in documents})],
            "documents": documents,
        }
    )
