"""What the classroom shows: moves traced through the pipeline, on a practice table or the live one, and strategy."""
