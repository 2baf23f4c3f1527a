"""What a text is: one normalisation, one way to count terms, and one length limit.

The editor runs these same patterns in the browser. They list their characters outright, since
Python and JavaScript disagree on `\\s` and on the Unicode version.
"""

import re

CHARACTERS_PER_TERM = 10

SPACE = " \t\n\u00a0\u1680\u2000-\u200a\u202f\u205f\u3000"
UNSPACED = (
    "\u0e00-\u0eff"  # Thai, Lao
    "\u1000-\u109f"  # Myanmar
    "\u1780-\u17ff"  # Khmer
    "\u3040-\u30ff\uff66-\uff9f"  # kana
    "\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\U00020000-\U000323af"  # Han
)
TERM = f"[{UNSPACED}]|[^{SPACE}{UNSPACED}]+"
NORMALISATION = (
    (r"\r\n|[\r\v\f\x85\u2028\u2029]", "\n"),
    (r"[\x00-\x08\x0e-\x1f\x7f-\x9f\ufeff]", ""),
    (f"^[{SPACE}]+", ""),
    (f"(?<![{SPACE}])[{SPACE}]+$", ""),
)

_term = re.compile(TERM)


def normalise(text: str) -> str:
    """One kind of line end, no control characters, and no white space at either end."""
    for pattern, replacement in NORMALISATION:
        text = re.sub(pattern, replacement, text)
    return text


def terms(text: str) -> list[str]:
    return _term.findall(text)


def pieces(text: str) -> list[str]:
    """The terms, each with the white space after it, so that they join to the text again."""
    return re.findall(f"(?:{TERM})[{SPACE}]*", text)


def length_problem(text: str, max_terms: int) -> str | None:
    """Why a normalised text cannot be handed in, or None if it can."""
    count = len(terms(text))
    max_characters = max_terms * CHARACTERS_PER_TERM
    if count == 0:
        return "it is empty"
    if count > max_terms:
        return f"it has {count} terms, and the limit is {max_terms}"
    if len(text) > max_characters:
        return f"it has {len(text)} characters, and the limit is {max_characters}"
    return None
