"""What the classroom shows: moves traced through the pipeline, on a staged table or the live one, and strategy."""
