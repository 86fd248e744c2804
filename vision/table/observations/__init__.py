"""Stage 5: what the referee is told of the piles and of each hand's visit."""
