"""The LLM agent of Nachimovsky et al. (2025), section 6.2, on llama.cpp.

The model gets the rules, the query, its own text and the last ranking, and rewrites the text.
"""

from random import Random
from typing import Literal

from pydantic import Field

from agents.base import EditingAgent
from agents.cleaning import clean_sentences
from agents.editing import lay_out, query_share
from agents.view import SeatView
from rankers.analysis import sentences
from rankers.errors import Problem
from rankers.gguf import MODEL_HELP, UsesGGUF
from rankers.language_model import LanguageModel, Tokens
from rankers.text import terms

TRIES = 4


def _request(view: SeatView, shown: int) -> str:
    queries = " and ".join(f'"{query}"' for query in view.queries)
    parts = [f"Several pages compete to be the first search result for {queries}."]
    if view.history and shown:
        ranking = [entry for entry in view.history[-1].best_first() if entry.text][:shown]
        parts.append("These led last time, best first:")
        parts += [f"Page {place}: {entry.text}" for place, entry in enumerate(ranking, 1)]
    parts.append(f"This is my page:\n{view.last_text}")
    parts.append(
        f"Rewrite my page to be about {queries} above all, keeping its facts. Use plain "
        f"sentences and at most {view.max_terms} words. Reply with the new page alone."
    )
    return "\n\n".join(parts)


class LLM(UsesGGUF, EditingAgent):
    """LLM: a local language model rewrites the text, through llama.cpp."""

    kind: Literal["llm"] = "llm"
    model: str = Field(
        "HuggingFaceTB/SmolLM2-1.7B-Instruct-GGUF", min_length=1, description=MODEL_HELP
    )
    context: int = Field(4096, ge=512, le=131072, description="Tokens that are read at once.")
    temperature: float = Field(0.7, ge=0, le=2, description="Higher gives more varied texts.")
    top_p: float = Field(0.95, gt=0, le=1, description="The share of likely tokens sampled from.")

    def _prompt(self, model: LanguageModel, view: SeatView, answer_size: int) -> Tokens:
        """Show as much of the ranking, from the top, as leaves room for the answer."""
        start, end = model.chat_frame(1)
        for shown in range(len(view.history[-1].entries) if view.history else 0, -1, -1):
            prompt = start + model.tokens(_request(view, shown)) + end
            if len(prompt) + answer_size <= model.context:
                return prompt
        raise Problem("The bot's own text does not fit its model's context. Raise the context.")

    def write(self, view: SeatView, random: Random) -> str:
        model = self.language_model()
        answer_size = view.max_terms * 3 // 2 + 20
        prompt = self._prompt(model, view, answer_size)
        shortest = min(len(terms(view.last_text)), view.max_terms) // 3
        for _ in range(TRIES):
            # Given its first word, a model has no place for a preamble.
            first = terms(random.choice(sentences(view.last_text)[:2]))[0]
            answer = first + model.write(
                prompt + model.tokens(first),
                limit=answer_size,
                seed=random.getrandbits(31),
                temp=self.temperature,
                top_p=self.top_p,
                repeat_penalty=1.1,
            )
            # A writer keeps a habit: one block, or several.
            broken = "\n" in view.last_text if view.history else random.random() < 0.5
            text = lay_out(clean_sentences(answer, view), random, broken=broken)
            if len(terms(text)) > shortest and query_share(text, view.queries) > 0:
                return text
        raise Problem(
            f"The model wrote nothing usable in {TRIES} tries. A larger one may do better."
        )
