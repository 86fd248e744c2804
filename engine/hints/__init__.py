"""Hints: what the table alone shows, and the best turn for a known hand. docs/dev/hints.md explains the search."""
