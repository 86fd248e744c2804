"""Training the hand net. Its pictures share no arm, table or card with the simulator, so that stays a test."""
