"""Camera frames to sightings: the layout, arms and card indices."""
