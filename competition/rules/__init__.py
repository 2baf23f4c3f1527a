"""The game as plain functions on plain data. No Django."""
