"""The observation model: how likely what was seen is, under an account of what happened."""
