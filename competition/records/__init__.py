"""Competitions as plain data, and the files that hold them. No Django."""
