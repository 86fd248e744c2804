"""Teaching the value net by play. `python -m firmware.train_hints` runs it."""
