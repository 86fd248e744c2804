"""Fault reports: what is kept in memory for one, its file, and refereeing that again. docs/upkeep.md has the format."""
