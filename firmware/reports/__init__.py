"""Fault reports: what is kept for one, its file, and refereeing it again. docs/reference/data.md has the format."""
