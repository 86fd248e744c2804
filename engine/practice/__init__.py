"""Practice: a match that the program deals, between people on their own phones and computer players."""
