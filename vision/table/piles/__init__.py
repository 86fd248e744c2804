"""Stage 4: indices joined into cards, cards into piles, and the stock."""
