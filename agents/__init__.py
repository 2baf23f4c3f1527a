"""Bots' strategies. An agent sees what a student in its seat would see. No Django."""
