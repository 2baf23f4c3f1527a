"""Rankers, and the text analysis and models under them. No Django, no agents."""
