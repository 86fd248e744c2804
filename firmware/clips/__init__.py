"""A few seconds of the piles around each foul and question."""
