"""Stage 3: what people cover, and where their hands are."""
