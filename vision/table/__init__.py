"""Watching the table: where the piles are, when arms hide them, and what lies there once they have left."""
